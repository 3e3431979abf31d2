! The procedures for distance matrices, for geotour.f90 to include.

! Makes distances(i, j) the distance from point i to point j. Degrees in, metres out. On failure distances is empty.
subroutine geotour_matrix(lon, lat, distances, status, options, message)
  real(c_double), intent(in) :: lon(:), lat(:)
  real(c_double), allocatable, intent(out) :: distances(:, :)
  integer, intent(out) :: status
  character(*), intent(in), optional :: options
  character(:), allocatable, intent(out), optional :: message
  character(:), allocatable :: flags
  character(message_size) :: error
  flags = ''
  if (present(options)) flags = options
  allocate (distances(size(lon), size(lon)), stat=status)
  if (status /= 0) then
    status = geotour_too_large
    error = c_text('the matrix does not fit into memory; a job gives blocks of rows or the nearest targets')
  else if (size(lat) /= size(lon)) then
    status = geotour_bad_call
    error = c_text('lon and lat differ in size')
  else
    status = c_matrix(size(lon, kind=i8), lon, lat, c_text(flags), distances, error, len(error, i8))
  end if
  if (status /= geotour_ok) distances = reshape([real(c_double) ::], [0, 0])
  if (index(flags, 'roads') > 0) call turn(distances) ! any other matrix is symmetric to the bit
  if (present(message)) message = error(:index(error, c_null_char) - 1)
end subroutine

! Transposes a square array in place, from C's order to Fortran's.
subroutine turn(square)
  real(c_double), intent(inout) :: square(:, :)
  real(c_double) :: kept(size(square, 1))
  integer :: i
  do i = 2, size(square, 1)
    kept(:i - 1) = square(:i - 1, i)
    square(:i - 1, i) = square(i, :i - 1)
    square(i, :i - 1) = kept(:i - 1)
  end do
end subroutine

! After run('matrix'), fill makes values(i, j) the distance from origin first + i - 1 to target j. first is 1 if
! not given. start_fill does so in the background, into a contiguous target that must last until the run ends.
subroutine fill_doubles(job, values, first)
  class(geotour_job), intent(inout) :: job
  real(c_double), intent(inout), target, contiguous :: values(:, :)
  integer, intent(in), optional :: first
  call start_fill_doubles(job, values, first)
  call finish(job)
end subroutine

subroutine start_fill_doubles(job, values, first)
  class(geotour_job), intent(inout) :: job
  real(c_double), intent(in), pointer, contiguous :: values(:, :)
  integer, intent(in), optional :: first
  if (.not. fits(job, shape(values))) return
  call note(job, c_start_fill_doubles(job%handle, offset(first), size(values, 1, i8), 1_c_int32_t, &
                                      c_loc(values), size(values, kind=i8)))
end subroutine

subroutine fill_floats(job, values, first)
  class(geotour_job), intent(inout) :: job
  real(c_float), intent(inout), target, contiguous :: values(:, :)
  integer, intent(in), optional :: first
  call start_fill_floats(job, values, first)
  call finish(job)
end subroutine

subroutine start_fill_floats(job, values, first)
  class(geotour_job), intent(inout) :: job
  real(c_float), intent(in), pointer, contiguous :: values(:, :)
  integer, intent(in), optional :: first
  if (.not. fits(job, shape(values))) return
  call note(job, c_start_fill_floats(job%handle, offset(first), size(values, 1, i8), 1_c_int32_t, &
                                     c_loc(values), size(values, kind=i8)))
end subroutine

! After run('matrix'), makes the table 'pairs' or 'statistics' for so many origins from first on; by default all.
subroutine list_rows(job, first, rows)
  class(geotour_job), intent(inout) :: job
  integer, intent(in), optional :: first, rows
  call job%start_rows(first, rows)
  call finish(job)
end subroutine

subroutine start_rows(job, first, rows)
  class(geotour_job), intent(inout) :: job
  integer, intent(in), optional :: first, rows
  integer :: origins
  integer(i8) :: wanted
  call job%get('summary', 'origins', origins)
  wanted = origins - offset(first)
  if (present(rows)) wanted = rows
  if (ready(job)) call note(job, c_start_rows(job%handle, offset(first), wanted))
end subroutine

logical function fits(job, extents)
  class(geotour_job), intent(inout) :: job
  integer, intent(in) :: extents(2)
  integer :: targets
  call job%get('summary', 'targets', targets)
  if (extents(1) < 1 .or. extents(2) /= targets) call refuse(job, 'the array needs rows, and a column for each target')
  fits = ready(job)
end function

pure integer(i8) function offset(first)
  integer, intent(in), optional :: first
  offset = 0
  if (present(first)) offset = first - 1_i8
end function
