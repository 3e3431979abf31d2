! geotour for Fortran 2008. Keep the .inc files beside this file, compile it with your program and link with
! -lgeotour; with gfortran, add -fno-backtrace. Rows count from 1, and trailing blanks in text are ignored.
! geotour.h names the layers, tables and columns.
module geotour
  use, intrinsic :: iso_c_binding
  use, intrinsic :: ieee_arithmetic, only: ieee_quiet_nan, ieee_value
  implicit none
  private
  public :: geotour_tour, geotour_matrix, geotour_version, geotour_describe, geotour_decoder
  public :: geotour_sieve, geotour_trial, geotour_trapezoid, geotour_schroedinger

  integer, parameter, public :: geotour_ok = 0, geotour_bad_input = 1, geotour_too_large = 2, geotour_no_gpu = 3, &
    geotour_cancelled = 4, geotour_running = 5, geotour_bad_call = 6, geotour_bad_handle = 7, &
    geotour_short_buffer = 8, geotour_internal = 9

  ! A job keeps its first failure in status and message, and skips all calls but cancel and free until
  ! clear_error. So one check after a row of calls is enough. What a skipped or failed get returns is empty,
  ! 0 or NaN. The first call makes the job; free ends it.
  type, public :: geotour_job
    integer :: status = geotour_ok
    character(:), allocatable :: message ! allocated once the job has failed
    integer(c_int64_t), private :: handle = 0
  contains
    procedure :: set_points, set_shapes, set_wkb, set_array, set_file, set_option, set_flags, clear
    procedure :: set_decoder, set_gpu_decoder
    procedure :: run, start, wait, cancel, failed, clear_error, free
    procedure :: get_count, get_document
    procedure :: list_rows, start_rows, write_file, start_write
    procedure, private :: fill_doubles, fill_floats, start_fill_doubles, start_fill_floats
    generic :: fill => fill_doubles, fill_floats
    generic :: start_fill => start_fill_doubles, start_fill_floats
    procedure, private :: set_numbers, set_integers, set_texts
    procedure, private :: get_integers, get_numbers, get_integer, get_number, get_text, get_bytes
    generic :: set_column => set_numbers, set_integers, set_texts
    generic :: get => get_integers, get_numbers, get_integer, get_number, get_text, get_bytes
  end type

  interface geotour_trapezoid
    module procedure trapezoid_doubles, trapezoid_floats
  end interface
  interface geotour_schroedinger
    module procedure schroedinger_doubles, schroedinger_floats
  end interface

  include 'geotour_c.inc'

  integer, parameter :: i8 = c_int64_t, message_size = 2048

contains

  ! Plans one route. Degrees in, metres out. order gets the stops, the depot or start first; on failure none.
  subroutine geotour_tour(lon, lat, order, length, status, options, message)
    real(c_double), intent(in) :: lon(:), lat(:)
    integer, allocatable, intent(out) :: order(:)
    real(c_double), intent(out) :: length
    integer, intent(out) :: status
    character(*), intent(in), optional :: options
    character(:), allocatable, intent(out), optional :: message
    integer(c_int32_t), allocatable :: indices(:)
    character(:), allocatable :: flags
    character(message_size) :: error
    flags = ''
    if (present(options)) flags = options
    allocate (indices(size(lon)), order(0))
    length = ieee_value(length, ieee_quiet_nan)
    status = geotour_bad_call
    error = c_text('lon and lat differ in size')
    if (size(lat) == size(lon)) &
      status = c_tour(size(lon, kind=i8), lon, lat, c_text(flags), indices, length, error, len(error, i8))
    if (status == geotour_ok) order = indices + 1
    if (present(message)) message = error(:index(error, c_null_char) - 1)
  end subroutine

  include 'geotour_matrix.inc'
  include 'geotour_shapes.inc'
  include 'geotour_decoders.inc'
  include 'geotour_workloads.inc'

  function geotour_version() result(version)
    character(:), allocatable :: version
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_version(), letters, [c_strlen(c_version())])
    version = transfer(letters, repeat(' ', size(letters)))
  end function

  ! Returns JSON on 'options' or 'devices', and '' for any other topic.
  function geotour_describe(topic) result(json)
    character(*), intent(in) :: topic
    character(:), allocatable :: json
    integer(i8) :: length
    length = 0
    json = ' '
    do while (c_describe(c_text(topic), json, len(json, i8), length) == geotour_short_buffer)
      json = repeat(' ', length + 1)
    end do
    json = json(:length)
  end function

  subroutine set_points(job, layer, x, y, missing)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: layer
    real(c_double), intent(in) :: x(:), y(:)
    logical, intent(in), optional :: missing(:)
    integer(c_int8_t), allocatable :: marks(:)
    if (.not. ready(job)) return
    allocate (marks(size(x)), source=0_c_int8_t)
    if (present(missing)) marks = merge(1_c_int8_t, 0_c_int8_t, missing)
    if (size(y) == size(x) .and. size(marks) == size(x)) then
      call note(job, c_set_points(job%handle, c_text(layer), size(x, kind=i8), x, y, marks))
    else
      call refuse(job, 'x, y and missing differ in size')
    end if
  end subroutine

  subroutine set_numbers(job, layer, column, values)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: layer, column
    real(c_double), intent(in) :: values(:)
    if (.not. ready(job)) return
    call note(job, c_set_numbers(job%handle, c_text(layer), c_text(column), size(values, kind=i8), &
                                 values - merge(base(column), 0, layer == 'plan' .or. layer == 'initial')))
  end subroutine

  subroutine set_integers(job, layer, column, values)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: layer, column
    integer, intent(in) :: values(:)
    call job%set_column(layer, column, real(values, c_double))
  end subroutine

  subroutine set_texts(job, layer, column, values)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: layer, column, values(:)
    character(len(values) + 1, c_char), allocatable, target :: texts(:)
    type(c_ptr), allocatable :: starts(:)
    integer :: row
    if (.not. ready(job)) return
    allocate (texts(size(values)), starts(size(values)))
    do row = 1, size(values)
      texts(row) = c_text(values(row))
      starts(row) = c_loc(texts(row)(1:1))
    end do
    call note(job, c_set_texts(job%handle, c_text(layer), c_text(column), size(values, kind=i8), starts))
  end subroutine

  ! For 'costs', values(i, j) is the cost from stop i to stop j. For 'known', it is key j of solution i.
  subroutine set_array(job, name, values)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: name
    real(c_double), intent(in) :: values(:, :)
    if (.not. ready(job)) return
    call note(job, c_set_array(job%handle, c_text(name), size(values, 1, i8), size(values, 2, i8), transpose(values)))
  end subroutine

  subroutine set_file(job, layer, path)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: layer, path
    if (ready(job)) call note(job, c_set_file(job%handle, c_text(layer), c_text(path)))
  end subroutine

  subroutine clear(job, layer)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: layer
    if (ready(job)) call note(job, c_clear(job%handle, c_text(layer)))
  end subroutine

  subroutine set_option(job, name, text)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: name, text
    if (ready(job)) call note(job, c_set_option(job%handle, c_text(name), c_text(text)))
  end subroutine

  subroutine set_flags(job, flags)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: flags
    if (ready(job)) call note(job, c_set_flags(job%handle, c_text(flags)))
  end subroutine

  ! Runs 'solve', 'compare', 'check', 'recount', 'matrix', 'calibrate' or 'evolve' to its end.
  subroutine run(job, kind)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: kind
    call job%start(kind)
    call finish(job)
  end subroutine

  subroutine finish(job)
    class(geotour_job), intent(inout) :: job
    logical :: ended
    call job%wait(-1.0_c_double, ended)
  end subroutine

  ! Writes the result in the format of the path's extension. After 'compare', part may name a back end.
  subroutine write_file(job, path, part)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: path
    character(*), intent(in), optional :: part
    call job%start_write(path, part)
    call finish(job)
  end subroutine

  subroutine start_write(job, path, part)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: path
    character(*), intent(in), optional :: part
    character(:), allocatable :: named
    named = ''
    if (present(part)) named = part
    if (ready(job)) call note(job, c_start_write(job%handle, c_text(path), c_text(named)))
  end subroutine

  subroutine start(job, kind)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: kind
    if (ready(job)) call note(job, c_start(job%handle, c_text(kind)))
  end subroutine

  ! Waits for the run to end, for the seconds at most unless they are negative. A failed job counts as ended.
  ! cost is that of the best plan so far, or NaN.
  subroutine wait(job, seconds, ended, fraction, cost)
    class(geotour_job), intent(inout) :: job
    real(c_double), intent(in) :: seconds
    logical, intent(out) :: ended
    real(c_double), intent(out), optional :: fraction, cost
    real(c_double) :: done
    integer(c_int32_t) :: status
    done = 0
    status = geotour_ok
    if (ready(job)) status = c_wait(job%handle, seconds, done)
    ended = status /= geotour_running
    if (ended) call note(job, status)
    if (present(fraction)) fraction = done
    if (present(cost)) call job%get('progress', 'cost', cost)
  end subroutine

  ! A search then ends without failure, with its best plan so far and 'cancelled' set in 'summary'.
  subroutine cancel(job)
    class(geotour_job), intent(inout) :: job
    if (job%handle /= 0) call note(job, c_cancel(job%handle))
  end subroutine

  ! Ends the job. A failure stays to be read; after clear_error the variable serves for a new job.
  subroutine free(job)
    class(geotour_job), intent(inout) :: job
    if (job%handle /= 0) call note(job, c_free(job%handle))
    job%handle = 0
  end subroutine

  pure logical function failed(job)
    class(geotour_job), intent(in) :: job
    failed = job%status /= geotour_ok
  end function

  subroutine clear_error(job)
    class(geotour_job), intent(inout) :: job
    job%status = geotour_ok
    job%message = ''
  end subroutine

  subroutine get_count(job, table, rows)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: table
    integer, intent(out) :: rows
    integer(i8) :: found
    found = 0
    if (ready(job)) call note(job, c_get_count(job%handle, c_text(table), found))
    rows = int(found)
  end subroutine

  subroutine get_integers(job, table, column, values)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: table, column
    integer, allocatable, intent(out) :: values(:)
    integer(i8), allocatable :: wide(:)
    integer :: rows
    call job%get_count(table, rows)
    allocate (wide(rows))
    if (ready(job)) call note(job, c_get_integers(job%handle, c_text(table), c_text(column), wide, int(rows, i8)))
    values = int(wide(:merge(0, rows, job%failed()))) + base(column)
  end subroutine

  subroutine get_numbers(job, table, column, values)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: table, column
    real(c_double), allocatable, intent(out) :: values(:)
    integer :: rows
    call job%get_count(table, rows)
    allocate (values(rows))
    if (ready(job)) call note(job, c_get_numbers(job%handle, c_text(table), c_text(column), values, int(rows, i8)))
    values = values(:merge(0, rows, job%failed())) + base(column)
  end subroutine

  ! This and get_number serve tables of one row, such as 'summary'.
  subroutine get_integer(job, table, column, value)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: table, column
    integer, intent(out) :: value
    integer, allocatable :: values(:)
    call job%get(table, column, values)
    if (size(values) /= 1) call refuse(job, 'the table '//trim(table)//' has not one row, so it needs an array')
    value = 0
    if (size(values) == 1) value = values(1)
  end subroutine

  subroutine get_number(job, table, column, value)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: table, column
    real(c_double), intent(out) :: value
    real(c_double), allocatable :: values(:)
    call job%get(table, column, values)
    if (size(values) /= 1) call refuse(job, 'the table '//trim(table)//' has not one row, so it needs an array')
    value = ieee_value(value, ieee_quiet_nan)
    if (size(values) == 1) value = values(1)
  end subroutine

  subroutine get_text(job, table, column, row, text)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: table, column
    integer, intent(in) :: row
    character(:), allocatable, intent(out) :: text
    integer(i8) :: length
    length = 0
    do while (ready(job))
      text = repeat(' ', length + 1)
      if (filled(job, c_get_text(job%handle, c_text(table), c_text(column), row - 1_i8, text, len(text, i8), length))) exit
    end do
    if (job%failed()) text = ''
    text = text(:min(length, len(text, i8)))
  end subroutine

  subroutine get_bytes(job, table, column, row, bytes)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: table, column
    integer, intent(in) :: row
    integer(c_int8_t), allocatable, intent(out) :: bytes(:)
    integer(i8) :: length
    length = 1
    allocate (bytes(0))
    do while (ready(job))
      bytes = spread(0_c_int8_t, 1, length)
      if (filled(job, c_get_bytes(job%handle, c_text(table), c_text(column), row - 1_i8, bytes, size(bytes, 1, i8), length))) exit
    end do
    bytes = bytes(:merge(0_i8, length, job%failed()))
  end subroutine

  subroutine get_document(job, format, text)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: format
    character(:), allocatable, intent(out) :: text
    integer(i8) :: length
    length = 0
    do while (ready(job))
      text = repeat(' ', length + 1)
      if (filled(job, c_get_document(job%handle, c_text(format), text, len(text, i8), length))) exit
    end do
    if (job%failed()) text = ''
    text = text(:min(length, len(text, i8)))
  end subroutine

  ! Tells whether a call should go ahead, and makes the job if this is its first.
  logical function ready(job)
    class(geotour_job), intent(inout) :: job
    if (job%handle == 0 .and. .not. job%failed()) call note(job, c_create(job%handle))
    ready = .not. job%failed()
  end function

  ! Tells whether a call is over, or is to be repeated with a longer buffer.
  logical function filled(job, status)
    class(geotour_job), intent(inout) :: job
    integer(c_int32_t), intent(in) :: status
    filled = status /= geotour_short_buffer
    if (filled) call note(job, status)
  end function

  subroutine note(job, status)
    class(geotour_job), intent(inout) :: job
    integer(c_int32_t), intent(in) :: status
    character(message_size) :: error
    integer(i8) :: length
    if (status == geotour_ok .or. job%failed()) return
    if (c_error(job%handle, error, len(error, i8), length) == geotour_internal) error = c_null_char
    job%status = status
    job%message = error(:index(error, c_null_char) - 1)
  end subroutine

  subroutine refuse(job, message)
    class(geotour_job), intent(inout) :: job
    character(*), intent(in) :: message
    if (job%failed()) return
    job%status = geotour_bad_call
    job%message = message
  end subroutine

  ! Returns 1 for a column that holds rows of the input, which C counts from 0.
  pure integer function base(column)
    character(*), intent(in) :: column
    base = merge(1, 0, index(c_text(column), 'row'//c_null_char) > 0)
  end function

  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_text
    c_text = trim(text)//c_null_char
  end function
end module
