! A flight round an area with a landing to refuel, and then the same stops by road. Coordinates are metres.
program travel
  use, intrinsic :: iso_fortran_env, only: error_unit, int8, int32, real64
  use geotour
  implicit none

  type(geotour_job) :: job
  integer, allocatable :: is_landing(:)
  real(real64), allocatable :: km(:)
  real(real64) :: minutes, length
  character(:), allocatable :: text
  real(real64), parameter :: street(*) = [-4d3, 0d0, 4d3, 0d0], bypass(*) = [-4d3, 0d0, 0d0, 3d3, 4d3, 0d0]
  integer :: k

  call job%set_flags('--metric plane --unit km --leg-range 11')
  call job%set_points('stops', [-4d3, 4d3, 0d0], [0d0, 0d0, 0d0])
  call job%set_column('stops', 'id', [character(6) :: 'west', 'east', 'middle'])
  call job%set_shapes('avoid', [4], [-1d3, 1d3, 1d3, -1d3], [-4d3, -4d3, 9d3, 9d3])
  call job%set_column('avoid', 'name', ['range'])
  call job%set_points('refuel', [0d0], [-7.5d3])
  call job%set_column('refuel', 'id', ['strip'])
  call job%run('solve')

  call job%get('path', 'is_landing', is_landing)
  call job%get('path', 'distance', km)
  do k = 1, size(km)
    call job%get('path', 'id', k, text)
    if (is_landing(k) == 1) text = text//', to refuel'
    print '(f4.1, 2a)', km(k), ' km: ', text
  end do
  call job%get('unserved', 'reason', 1, text)
  print '(2a)', 'unserved: ', text
  call job%clear('avoid')
  call job%clear('refuel')
  call job%set_option('leg-range', '')

  ! A slow street through the middle, and a fast one-way bypass.
  call job%set_wkb('roads', [size(line_string(street)), size(line_string(bypass))], &
                   [line_string(street), line_string(bypass)])
  call job%set_column('roads', 'oneway', ['no ', 'yes'])
  call job%set_column('roads', 'kmh', [30, 100])
  call job%set_flags('--strategy fastest --speed-field kmh')
  call job%run('solve')
  call job%get('summary', 'travel_time', minutes)
  call job%get('summary', 'length', length)
  print '(a, f0.1, a, f0.1, a)', 'by road: ', minutes, ' minutes for ', length, ' km'

  call job%free()
  if (job%failed()) then
    write (error_unit, '(a)') job%message
    stop 1
  end if

contains

  ! Returns well-known binary, as a GIS library would give it, on a little-endian machine.
  function line_string(xy) result(wkb)
    real(real64), intent(in) :: xy(:)
    integer(int8) :: wkb(9 + 8 * size(xy))
    wkb = [1_int8, transfer(int([2, size(xy) / 2], int32), [0_int8]), transfer(xy, [0_int8])]
  end function
end program
