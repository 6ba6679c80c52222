// One row of escape counts.
export void escape_row(uniform float left, uniform float imaginary, uniform float step, uniform int limit,
                       uniform int length, uniform int counts[]) {
  foreach (column = 0 ... length) {
    const float real = left + step * column;
    float x = 0;
    float y = 0;
    int count = 0;
    for (; count < limit; ++count) {
      if (x * x + y * y > 4) {
        break;
      }
      const float next_x = x * x - y * y + real;
      const float next_y = 2 * x * y + imaginary;
      unmasked {
        x = next_x;
        y = next_y;
      }
    }
    counts[column] = count;
  }
}
