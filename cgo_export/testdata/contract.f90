! Calls every procedure of the module. It prints only the expectations that fail.
program contract
  use, intrinsic :: iso_fortran_env, only: int8, real64
  use geotour
  implicit none

  ! The corners of a rectangle of 3 by 4.
  real(real64), parameter :: x(*) = [0, 3, 0, 3], y(*) = [0, 4, 4, 0]

  call one_call()
  call columns_and_results()
  call cost_table()
  call failures()
  call expect(index(geotour_describe('options'), '"max-stops"') > 0, 'options')
  call expect(len(geotour_describe('weather')) == 0, 'unknown topic')
  print '(2a)', 'geotour ', geotour_version()

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) print '(2a)', 'wrong: ', what
  end subroutine

  subroutine one_call()
    integer, allocatable :: order(:)
    character(:), allocatable :: message
    real(real64) :: length
    integer :: status
    call geotour_tour(x, y, order, length, status, '--metric plane --depot 2   ')
    call expect(status == geotour_ok .and. nint(length) == 14 .and. all(order(::2) == [2, 1]), 'tour')
    call geotour_tour(x(::3), y(::3), order, length, status, '--metric plane')
    call expect(nint(length) == 6, 'array sections')
    call geotour_tour(x, y(:3), order, length, status, message=message)
    call expect(status == geotour_bad_call .and. size(order) == 0 .and. index(message, 'differ') > 0, 'sizes')
    call geotour_tour(x, 30*y, order, length, status, message=message)
    call expect(status == geotour_bad_input .and. index(message, 'row 2') == 1, 'latitude')
  end subroutine

  subroutine columns_and_results()
    type(geotour_job) :: job
    integer, allocatable :: rows(:)
    integer(int8), allocatable :: line(:)
    character(:), allocatable :: text
    real(real64) :: cost, fraction
    integer :: depot, routes
    logical :: ended
    call job%set_points('stops', x, y, missing=[.false., .true., .false., .false.])
    call job%set_column('stops', 'id', [character(8) :: 'a', 'left out', 'c c', 'd'])
    call job%set_column('stops', 'demand', [2d0, 0d0, 0d0, 2d0])
    call job%set_option('depot', 'c c  ')
    call job%set_flags('--metric plane --capacity 3')
    call job%start('compare')
    do
      call job%wait(0d0, ended, fraction)
      if (ended) exit
    end do
    call job%cancel()
    call job%get('mcpu/summary', 'cost', cost)
    call job%get('summary', 'depot_row', depot)
    call job%get_count('routes', routes)
    call expect(nint(cost) == 2*4 + 2*5 .and. depot == 3 .and. routes == 2 .and. fraction >= 1, 'summary')
    call job%get('unserved', 'row', rows)
    call expect(size(rows) == 1 .and. all(rows == 2), 'rows from 1')
    call job%get('unserved', 'id', 1, text)
    call expect(text == 'left out' .and. len(text) == 8, 'text')
    call job%get('routes', 'line', 2, line)
    call expect(size(line) == 2*9 + 3*16, 'bytes')
    call job%get_document('json', text)
    call expect(index(text, '"depot":"c c"') > 0 .and. index(text, char(0)) == 0, 'json')
    call job%free()
    call expect(.not. job%failed(), 'no failure')
  end subroutine

  subroutine cost_table()
    type(geotour_job) :: job
    real(real64) :: costs(3, 3)
    integer, allocatable :: rows(:)
    costs = 9
    costs(1, 3) = 1
    costs(3, 2) = 1
    costs(2, 1) = 1
    call job%set_array('costs', costs)
    call job%run('solve')
    call job%get('stops', 'row', rows)
    call expect(size(rows) == 4 .and. all(rows == [1, 3, 2, 1]), 'direction of costs')
    call job%free()
  end subroutine

  subroutine failures()
    type(geotour_job) :: job
    integer, allocatable :: rows(:)
    character(:), allocatable :: text
    real(real64) :: leg
    call job%set_points('stops', x, y)
    call job%set_option('unit', 'furlong')
    call job%run('solve')
    call job%get('stops', 'row', rows)
    call job%get('stops', 'id', 1, text)
    call expect(job%status == geotour_bad_input .and. index(job%message, 'furlong') > 0, 'first failure stays')
    call expect(size(rows) == 0 .and. len(text) == 0, 'empty results')
    call job%clear_error()
    call job%run('solve')
    call expect(.not. job%failed(), 'clear_error')
    call job%get('stops', 'leg', leg)
    call expect(job%status == geotour_bad_call, 'scalar for a column')
    call job%clear_error()
    call job%set_points('stops', x, y, [.true.])
    call expect(job%status == geotour_bad_call, 'size of missing')
    call job%free()
  end subroutine
end program
