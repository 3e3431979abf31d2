! The procedures for decoders of your own, for geotour.f90 to include.

! Sets the decoder that run('evolve') calls on the host, from several threads at once: declare it recursive.
! data is handed on to it, and has to last until the run ends.
subroutine set_decoder(job, decode, data)
  class(geotour_job), intent(inout) :: job
  procedure(geotour_decoder) :: decode
  type(c_ptr), intent(in), optional :: data
  type(c_ptr) :: handed
  handed = c_null_ptr
  if (present(data)) handed = data
  if (ready(job)) call note(job, c_set_decoder(job%handle, c_funloc(decode), handed))
end subroutine

! Sets the decoder for the GPU. Make data with transfer(values, [0_c_int8_t]). scratch counts bytes.
subroutine set_gpu_decoder(job, ptx, data, scratch)
  class(geotour_job), intent(inout) :: job
  character(*), intent(in) :: ptx
  integer(c_int8_t), intent(in) :: data(:)
  integer, intent(in), optional :: scratch
  integer(i8) :: bytes
  bytes = 0
  if (present(scratch)) bytes = scratch
  if (ready(job)) call note(job, c_set_gpu_decoder(job%handle, c_text(ptx), size(data, kind=i8), data, bytes))
end subroutine
