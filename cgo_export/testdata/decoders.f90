! Calls what the example of coins leaves out. It prints only the expectations that fail.
module adding
  use, intrinsic :: iso_c_binding
  implicit none
contains
  recursive integer(c_int32_t) function add(data, keys, n, cost) bind(c)
    type(c_ptr), value :: data
    integer(c_int32_t), value :: n
    real(c_float), intent(inout) :: keys(n)
    real(c_double), intent(out) :: cost
    cost = sum(keys)
    add = merge(1, 0, c_associated(data))
  end function
end module

program decoders
  use adding
  use geotour
  implicit none

  type(geotour_job) :: job
  real(c_double), allocatable :: keys(:)

  call job%set_decoder(add)
  call job%set_array('known', reshape([0.5d0, 0d0, 0.5d0, 2d0**(-20), 0.5d0, 0d0], [2, 3]))
  call job%set_flags('--keys 3 --iterations 1')
  call job%run('evolve')
  call job%get('keys', 'key', keys)
  if (job%failed() .or. any(nint(keys*2**20) /= [0, 1, 0])) print *, 'wrong: the known solution', keys

  call job%set_gpu_decoder('.version 8.4', transfer([1, 2], [0_c_int8_t]), scratch=-3)
  call job%run('evolve')
  if (job%status /= geotour_bad_input .or. index(job%message, 'scratch of -3') == 0) print *, 'wrong: the scratch'
  call job%free()
end program
