// One step of fold_rows.glsl. OWN gives a name the step's number.
//
// Generated code supplies the step's Result, load, element and store, and if it FOLDS, combine, traded and finished.

#if FOLDS
OWN(Result) OWN(total);

// All the loads come first, so that they are in flight together.
void OWN(fold)() {
  [[unroll]] for (uint unit = 0u; unit < UNITS; ++unit) {
    OWN(load)(unit);
  }
  OWN(Result) total = OWN(blank);
  [[unroll]] for (uint unit = 0u; unit < UNITS; ++unit) {
    OWN(Result) part = OWN(element)(unit * WIDTH);
    [[unroll]] for (uint item = 1u; item < WIDTH; ++item) {
      part = OWN(combine)(part, OWN(element)(unit * WIDTH + item));
    }
    const OWN(Result) both = OWN(combine)(total, part);
    total = unit == 0u ? part : has_unit(unit) ? both : total;
  }
  // Both threads of a pair combine in one order, so every lane ends with the same bits.
  [[unroll]] for (uint span = 1u; span < THREADS; span *= 2u) {
    if ((lane_bits & span) != 0u) {
      const OWN(Result) other = OWN(traded)(total, span);
      const bool is_lower = (THREAD & span) == 0u;
      total = OWN(combine)(is_lower ? total : other, is_lower ? other : total);
    }
  }
  OWN(total) = OWN(finished)(total);
}
#endif

void OWN(run)() {
  OWN(Result) results[WIDTH];
#if FILLS_ROW
  [[unroll]] for (uint unit = 0u; unit < UNITS; ++unit) {
    OWN(load)(unit);
    [[unroll]] for (uint item = 0u; item < WIDTH; ++item) {
      results[item] = OWN(element)(unit * WIDTH + item);
    }
    if (has_row && has_unit(unit)) {
      OWN(store)(place_of(unit), results);
    }
  }
#else
#if FOLDS
  OWN(fold)();
  results[0] = OWN(total);
#else
  OWN(load)(0u);
  results[0] = OWN(element)(0u);
#endif
  if (has_row && lane == 0u) {
    OWN(store)(row_start, results);
  }
#endif
}

#undef OWN
#undef FOLDS
#undef FILLS_ROW
