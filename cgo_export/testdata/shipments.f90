! Shipments go in as a layer, and the visits that come out go back in by their rows, as a plan to check.
program shipments
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use geotour
  implicit none

  type(geotour_job) :: job
  integer, allocatable :: rows(:)
  real(real64), allocatable :: aboard(:)
  real(real64) :: cost
  character(:), allocatable :: id, role, shipment, arrival
  character(8), allocatable :: carried(:)
  integer :: k, valid

  call job%set_points('stops', [0d0, 10d0, 20d0, 30d0], [0d0, 0d0, 0d0, 0d0])
  call job%set_column('stops', 'id', [character(4) :: 'home', 'a', 'b', 'c'])
  call job%set_column('shipments', 'id', [character(5) :: 'rush', 'back', 'heavy'])
  call job%set_column('shipments', 'from', [character(4) :: 'a', 'c', 'b'])
  call job%set_column('shipments', 'to', [character(4) :: 'b', 'a', 'c'])
  call job%set_column('shipments', 'delivery_window', [character(11) :: '08:00-08:20', '', ''])
  call job%set_column('shipments', 'kg', [4, 3, 9])
  call job%set_flags('--metric plane --speed 60 --shift 08:00-12:00 --capacities kg=5 --vehicles 1')
  call job%run('solve')

  call job%get('stops', 'row', rows)
  call job%get('stops', 'aboard_1', aboard)
  allocate (carried(size(rows)))
  do k = 1, size(rows)
    call job%get('stops', 'id', k, id)
    call job%get('stops', 'role', k, role)
    call job%get('stops', 'shipment', k, shipment)
    call job%get('stops', 'arrival_time', k, arrival)
    print '(8a, i0)', id, ' ', role, ' [', shipment, '] ', arrival, ' ', nint(aboard(k))
    carried(k) = shipment
  end do
  call job%get('unserved', 'shipment', 1, shipment)
  print '(2a)', 'unserved ', shipment

  call job%set_column('plan', 'row', rows)
  call job%set_column('plan', 'shipment', carried)
  call job%run('check')
  call job%get('summary', 'valid', valid)
  call job%get('summary', 'cost', cost)
  call job%free()
  if (job%failed()) then
    write (error_unit, '(a)') job%message
    stop 1
  end if
  print '(a, i0, a, i0)', 'valid ', valid, ', cost ', nint(cost)
end program
