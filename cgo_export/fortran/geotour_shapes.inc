! The procedures for areas and roads, for geotour.f90 to include.

! Sets a ring or a line for each row: the first sizes(1) vertices, then the next sizes(2), and so on.
subroutine set_shapes(job, layer, sizes, x, y)
  class(geotour_job), intent(inout) :: job
  character(*), intent(in) :: layer
  integer, intent(in) :: sizes(:)
  real(c_double), intent(in) :: x(:), y(:)
  if (.not. ready(job)) return
  if (size(y) == size(x)) then
    call note(job, c_set_shapes(job%handle, c_text(layer), size(sizes, kind=i8), int(sizes, i8), size(x, kind=i8), x, y))
  else
    call refuse(job, 'x and y differ in size')
  end if
end subroutine

! Sets a geometry for each row: the first sizes(1) bytes, then the next sizes(2), and so on.
subroutine set_wkb(job, layer, sizes, wkb)
  class(geotour_job), intent(inout) :: job
  character(*), intent(in) :: layer
  integer, intent(in) :: sizes(:)
  integer(c_int8_t), intent(in) :: wkb(:)
  if (.not. ready(job)) return
  call note(job, c_set_wkb(job%handle, c_text(layer), size(sizes, kind=i8), int(sizes, i8), size(wkb, kind=i8), wkb))
end subroutine
