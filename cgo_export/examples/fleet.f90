! Three aircraft of two types, based at two depots, deliver freight and passengers within time windows.
program fleet
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use geotour
  implicit none

  type(geotour_job) :: job
  integer, allocatable :: vehicles(:), visitors(:)
  real(real64), allocatable :: km(:)
  integer :: route, k, rows

  call job%set_points('stops', [9.988d0, 13.494d0, 9.222d0, 7.143d0, 11.078d0], &
                      [53.630d0, 52.362d0, 48.690d0, 50.866d0, 49.499d0])
  call job%set_column('stops', 'id', ['EDDH', 'EDDB', 'EDDS', 'EDDK', 'EDDN'])
  call job%set_column('stops', 'window', [character(11) :: '08:00-10:00', '11:00-12:00', '09:00-10:00', '', ''])
  call job%set_column('stops', 'kg', [400, 350, 120, 300, 2000])
  call job%set_column('stops', 'seats', [2, 3, 1, 2, 0])

  call job%set_points('depots', [8.561d0, 11.786d0], [50.037d0, 48.354d0])
  call job%set_column('depots', 'id', ['EDDF', 'EDDM'])

  call job%set_column('fleet', 'name', ['Caravan', 'Cessna '])
  call job%set_column('fleet', 'depot', ['EDDF', 'EDDM'])
  call job%set_column('fleet', 'count', [1, 2])
  call job%set_column('fleet', 'capacity_kg', [1200, 300])
  call job%set_column('fleet', 'capacity_seats', [9, 3])
  call job%set_column('fleet', 'speed', [340, 220])

  call job%set_flags('--shift 07:00-18:00 --service 20')
  call job%run('solve')

  call job%get('routes', 'vehicle', vehicles)
  call job%get('routes', 'length', km)
  call job%get('stops', 'vehicle', visitors)
  do route = 1, size(km)
    call put('routes', 'name', route, ': ')
    do k = 1, size(visitors)
      if (visitors(k) /= vehicles(route)) cycle
      call put('stops', 'id', k, ' ')
      call put('stops', 'arrival_time', k, ', ')
    end do
    print '(f0.1, a)', km(route), ' km'
  end do

  call job%get_count('unserved', rows)
  do k = 1, rows
    call put('unserved', 'id', k, ': ')
    call put('unserved', 'reason', k, '')
    print '(a)', ''
  end do
  call job%get_count('idle', rows)
  do k = 1, rows
    call put('idle', 'name', k, '')
    print '(a)', ' is idle'
  end do

  call job%free()
  if (job%failed()) then
    write (error_unit, '(a)') job%message
    stop 1
  end if

contains

  ! Prints a cell of text, and something after it.
  subroutine put(table, column, row, after)
    character(*), intent(in) :: table, column, after
    integer, intent(in) :: row
    character(:), allocatable :: text
    call job%get(table, column, row, text)
    write (*, '(2a)', advance='no') text, after
  end subroutine
end program
