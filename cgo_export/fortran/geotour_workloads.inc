! The calibration workloads, for geotour.f90 to include. geotour.h describes them. After a failure a count is
! -1, and an integral or a norm is NaN.

subroutine geotour_sieve(n, count, status, options, message, seconds)
  integer(i8), intent(in) :: n
  integer(i8), intent(out) :: count
  integer, intent(out) :: status
  character(*), intent(in), optional :: options
  character(:), allocatable, intent(out), optional :: message
  real(c_double), intent(out), optional :: seconds
  character(message_size) :: error
  real(c_double) :: taken
  count = -1
  taken = 0
  status = c_sieve(n, c_flags(options), count, taken, error, len(error, i8))
  if (present(message)) message = error(:index(error, c_null_char) - 1)
  if (present(seconds)) seconds = taken
end subroutine

subroutine geotour_trial(n, count, status, options, message, seconds)
  integer(i8), intent(in) :: n
  integer(i8), intent(out) :: count
  integer, intent(out) :: status
  character(*), intent(in), optional :: options
  character(:), allocatable, intent(out), optional :: message
  real(c_double), intent(out), optional :: seconds
  character(message_size) :: error
  real(c_double) :: taken
  count = -1
  taken = 0
  status = c_trial(n, c_flags(options), count, taken, error, len(error, i8))
  if (present(message)) message = error(:index(error, c_null_char) - 1)
  if (present(seconds)) seconds = taken
end subroutine

! geotour_trapezoid computes in the kind of its reals.
subroutine trapezoid_doubles(from, to, intervals, integral, status, options, message, seconds)
  real(c_double), intent(in) :: from, to
  integer(i8), intent(in) :: intervals
  real(c_double), intent(out) :: integral
  integer, intent(out) :: status
  character(*), intent(in), optional :: options
  character(:), allocatable, intent(out), optional :: message
  real(c_double), intent(out), optional :: seconds
  character(message_size) :: error
  real(c_double) :: taken, total
  total = ieee_value(total, ieee_quiet_nan)
  taken = 0
  status = c_trapezoid_doubles(real(from, c_double), real(to, c_double), intervals, c_flags(options), total, taken, &
                              error, len(error, i8))
  integral = real(total, c_double)
  if (present(message)) message = error(:index(error, c_null_char) - 1)
  if (present(seconds)) seconds = taken
end subroutine

subroutine trapezoid_floats(from, to, intervals, integral, status, options, message, seconds)
  real(c_float), intent(in) :: from, to
  integer(i8), intent(in) :: intervals
  real(c_float), intent(out) :: integral
  integer, intent(out) :: status
  character(*), intent(in), optional :: options
  character(:), allocatable, intent(out), optional :: message
  real(c_double), intent(out), optional :: seconds
  character(message_size) :: error
  real(c_double) :: taken, total
  total = ieee_value(total, ieee_quiet_nan)
  taken = 0
  status = c_trapezoid_floats(real(from, c_double), real(to, c_double), intervals, c_flags(options), total, taken, &
                              error, len(error, i8))
  integral = real(total, c_float)
  if (present(message)) message = error(:index(error, c_null_char) - 1)
  if (present(seconds)) seconds = taken
end subroutine

! geotour_schroedinger computes in the kind of phi, which it advances in place.
subroutine schroedinger_doubles(phi, energy, spacing, time_step, steps, norm, status, options, message, seconds)
  complex(c_double), intent(inout), target, contiguous :: phi(:, :)
  real(c_double), intent(in), target, contiguous :: energy(:, :)
  real(c_double), intent(in) :: spacing, time_step
  integer, intent(in) :: steps
  real(c_double), intent(out) :: norm
  integer, intent(out) :: status
  character(*), intent(in), optional :: options
  character(:), allocatable, intent(out), optional :: message
  real(c_double), intent(out), optional :: seconds
  character(message_size) :: error
  real(c_double) :: taken, total
  total = ieee_value(total, ieee_quiet_nan)
  taken = 0
  status = geotour_bad_call
  error = c_text('phi and energy have to be square, of one size, and not empty')
  if (all([shape(phi), shape(energy)] == max(size(phi, 1), 1))) &
    status = c_schroedinger_doubles(size(phi, 1, i8), c_loc(phi), c_loc(energy), real(spacing, c_double), &
                                   real(time_step, c_double), int(steps, i8), c_flags(options), total, taken, &
                                   error, len(error, i8))
  norm = real(total, c_double)
  if (present(message)) message = error(:index(error, c_null_char) - 1)
  if (present(seconds)) seconds = taken
end subroutine

subroutine schroedinger_floats(phi, energy, spacing, time_step, steps, norm, status, options, message, seconds)
  complex(c_float), intent(inout), target, contiguous :: phi(:, :)
  real(c_float), intent(in), target, contiguous :: energy(:, :)
  real(c_float), intent(in) :: spacing, time_step
  integer, intent(in) :: steps
  real(c_float), intent(out) :: norm
  integer, intent(out) :: status
  character(*), intent(in), optional :: options
  character(:), allocatable, intent(out), optional :: message
  real(c_double), intent(out), optional :: seconds
  character(message_size) :: error
  real(c_double) :: taken, total
  total = ieee_value(total, ieee_quiet_nan)
  taken = 0
  status = geotour_bad_call
  error = c_text('phi and energy have to be square, of one size, and not empty')
  if (all([shape(phi), shape(energy)] == max(size(phi, 1), 1))) &
    status = c_schroedinger_floats(size(phi, 1, i8), c_loc(phi), c_loc(energy), real(spacing, c_double), &
                                   real(time_step, c_double), int(steps, i8), c_flags(options), total, taken, &
                                   error, len(error, i8))
  norm = real(total, c_float)
  if (present(message)) message = error(:index(error, c_null_char) - 1)
  if (present(seconds)) seconds = taken
end subroutine

pure function c_flags(options)
  character(*), intent(in), optional :: options
  character(:, c_char), allocatable :: c_flags
  c_flags = c_null_char
  if (present(options)) c_flags = c_text(options)
end function
