! The fewest coins for an amount, with a decoder of your own.
module change
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: values(5) = [100, 25, 10, 2, 1]

contains

  ! Each key says how many to take of the coins that still fit; the last value takes all that fit.
  pure recursive function pay(amount, keys) result(counts)
    integer, intent(in) :: amount
    real(c_float), intent(in) :: keys(:)
    integer :: counts(size(values)), left, k
    left = amount
    do k = 1, size(values)
      counts(k) = left/values(k)
      if (k < size(values)) counts(k) = int(keys(k)*real(counts(k) + 1, c_float))
      left = left - counts(k)*values(k)
    end do
  end function

  recursive integer(c_int32_t) function decode(data, keys, n, cost) bind(c)
    type(c_ptr), value :: data
    integer(c_int32_t), value :: n
    real(c_float), intent(inout) :: keys(n)
    real(c_double), intent(out) :: cost
    integer, pointer :: amount
    call c_f_pointer(data, amount)
    cost = sum(pay(amount, keys))
    decode = 0
  end function
end module

program coins
  use, intrinsic :: iso_fortran_env, only: error_unit
  use change
  use geotour
  implicit none

  integer, target :: amount = 130 ! the largest coin each time would give five
  type(geotour_job) :: job
  real(c_double), allocatable :: keys(:)
  integer :: counts(size(values)), k

  call job%set_decoder(decode, c_loc(amount))
  call job%set_flags('--keys 5 --stall 100')
  call job%run('evolve')
  call job%get('keys', 'key', keys)
  call job%free()
  if (job%failed()) then
    write (error_unit, '(a)') job%message
    stop 1
  end if

  counts = pay(amount, real(keys, c_float))
  print '(i0, a)', sum(counts), ' coins'
  do k = 1, size(values)
    if (counts(k) > 0) print '(i0, a, i0)', counts(k), ' of ', values(k)
  end do
end program
