# Sets streamdsl_mpi_environment for the tests that start ranks, which they do with scripts/lib/mpirun.
if(TARGET streamdsl::mpi)
  # Open MPI keeps to plain shared memory: probing for networks is slow, and a container may forbid reading another
  # process. A waiting rank leaves its core to other tests.
  set(streamdsl_mpi_environment MPIEXEC=${MPIEXEC_EXECUTABLE} OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,ofi,openib,uct
                                OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_mpi_yield_when_idle=1)
endif()
