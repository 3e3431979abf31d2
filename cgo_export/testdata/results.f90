! Calls the procedures for matrices, files and checks. It prints only the expectations that fail.
! The argument is a folder to write to.
program results
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use geotour
  implicit none

  real(real64), parameter :: x(*) = [0, 1, 3], zeros(*) = [0, 0, 0]
  type(geotour_job) :: job
  real(real64), allocatable :: whole(:, :)
  real(real64) :: block(2, 2), turned(2, 3)
  real(real32), target :: narrow(3, 2)
  integer, allocatable :: rows(:), vehicles(:)
  character(4096) :: folder
  integer :: status, valid
  logical :: done

  call geotour_matrix(x, zeros, whole, status, options='--metric plane')
  call expect(status == geotour_ok .and. all(nint(whole(:, 3)) == [3, 2, 0]), 'one call')
  call geotour_matrix(x, zeros(:2), whole, status)
  call expect(status == geotour_bad_call .and. size(whole) == 0, 'sizes differ')
  call get_command_argument(1, folder)
  open (10, file=trim(folder)//'/street.geojson')
  write (10, '(a)') '{"type": "Feature", "properties": {"oneway": "yes"},', &
    '"geometry": {"type": "LineString", "coordinates": [[0, 0], [1, 0], [3, 0]]}}'
  close (10)
  call geotour_matrix(x, zeros, whole, status, options='--metric plane --roads "'//trim(folder)//'/street.geojson"')
  call expect(status == geotour_ok .and. all(abs(whole(1, :) - x) < 1e-6), 'along a one-way street')

  call job%set_points('stops', x, zeros)
  call job%set_points('targets', [10d0, 20d0], zeros(:2))
  call job%set_option('metric', 'plane')
  call job%run('matrix')
  call job%fill(block, first=2)
  call expect(all(nint(block(1, :)) == [9, 19]) .and. all(nint(block(2, :)) == [7, 17]), 'block')
  call job%start_fill(narrow)
  call job%wait(-1d0, done)
  call expect(all(nint(narrow(:, 2)) == [20, 19, 17]), 'floats in the background')
  call job%list_rows(first=3)
  call job%get('pairs', 'origin_row', rows)
  call expect(size(rows) == 2 .and. all(rows == 3), 'pairs')
  call job%write_file(trim(folder)//'/m.npy')
  inquire (file=trim(folder)//'/m.npy', size=status)
  call expect(status == 128 + 6*8 .and. .not. job%failed(), 'file')
  call job%fill(turned)
  call expect(job%status == geotour_bad_call, 'shape')
  call job%clear_error()

  call job%set_option('max-stops', '1')
  call job%run('solve')
  call job%get('stops', 'row', rows)
  call job%get('stops', 'vehicle', vehicles)
  call job%set_column('plan', 'row', rows)
  call job%set_column('plan', 'vehicle', vehicles)
  call job%run('check')
  call job%get('summary', 'valid', valid)
  call job%free()
  call expect(valid == 1 .and. .not. job%failed(), 'check')

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) print '(2a)', 'wrong: ', what
  end subroutine
end program
