! A round trip through six airports in one call, then the same stops on routes of three at most.
program tour
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use geotour
  implicit none

  character(4), parameter :: ids(*) = ['EDDF', 'EDDM', 'EDDH', 'EDDB', 'EDDS', 'EDDK']
  real(real64), parameter :: lon(*) = [8.561d0, 11.786d0, 9.988d0, 13.494d0, 9.222d0, 7.143d0]
  real(real64), parameter :: lat(*) = [50.037d0, 48.354d0, 53.630d0, 52.362d0, 48.690d0, 50.866d0]

  type(geotour_job) :: job
  integer, allocatable :: order(:), rows(:), vehicles(:)
  real(real64), allocatable :: km(:)
  real(real64) :: metres
  character(:), allocatable :: message
  integer :: status, route

  call geotour_tour(lon, lat, order, metres, status, message=message)
  if (status /= geotour_ok) call give_up(message)
  print '(a, f0.1, a, *(1x, a))', 'round trip of ', metres/1000, ' km:', ids(order)

  call job%set_points('stops', lon, lat)
  call job%set_column('stops', 'id', ids)
  call job%set_flags('--depot EDDF --max-stops 3')
  call job%run('solve')
  call job%get('stops', 'row', rows)
  call job%get('stops', 'vehicle', vehicles)
  call job%get('routes', 'length', km)
  call job%free()
  if (job%failed()) call give_up(job%message)
  do route = 1, size(km)
    write (*, '(*(a, :, 1x))', advance='no') ids(pack(rows, vehicles == route))
    print '(1x, f0.1, a)', km(route), ' km'
  end do

contains

  subroutine give_up(why)
    character(*), intent(in) :: why
    write (error_unit, '(a)') why
    stop 1
  end subroutine
end program
