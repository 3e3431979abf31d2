! The functions of geotour.h, for geotour.f90 to include.
abstract interface
  integer(c_int32_t) function geotour_decoder(data, keys, n, cost) bind(c)
    import
    type(c_ptr), value :: data
    integer(c_int32_t), value :: n
    real(c_float), intent(inout) :: keys(n)
    real(c_double), intent(out) :: cost
  end function
  integer(c_int32_t) function on_job(job) bind(c)
    import
    integer(c_int64_t), value :: job
  end function
  integer(c_int32_t) function with_text(job, text) bind(c)
    import
    integer(c_int64_t), value :: job
    character(kind=c_char), intent(in) :: text(*)
  end function
end interface
procedure(on_job), bind(c, name='geotour_free') :: c_free
procedure(on_job), bind(c, name='geotour_cancel') :: c_cancel
procedure(with_text), bind(c, name='geotour_set_flags') :: c_set_flags
procedure(with_text), bind(c, name='geotour_start') :: c_start

interface
  integer(c_int32_t) function c_tour(n, lon, lat, options, order, length, error, size) bind(c, name='geotour_tour')
    import
    integer(c_int64_t), value :: n, size
    real(c_double), intent(in) :: lon(*), lat(*)
    character(kind=c_char), intent(in) :: options(*)
    integer(c_int32_t) :: order(*)
    real(c_double) :: length
    character(kind=c_char) :: error(*)
  end function
  integer(c_int32_t) function c_matrix(n, lon, lat, options, out, error, size) bind(c, name='geotour_matrix')
    import
    integer(c_int64_t), value :: n, size
    real(c_double), intent(in) :: lon(*), lat(*)
    character(kind=c_char), intent(in) :: options(*)
    real(c_double) :: out(*)
    character(kind=c_char) :: error(*)
  end function
  integer(c_int32_t) function c_start_fill_doubles(job, first, rows, by_column, out, room) &
    bind(c, name='geotour_start_fill_doubles')
    import
    integer(c_int64_t), value :: job, first, rows, room
    integer(c_int32_t), value :: by_column
    type(c_ptr), value :: out
  end function
  integer(c_int32_t) function c_start_fill_floats(job, first, rows, by_column, out, room) &
    bind(c, name='geotour_start_fill_floats')
    import
    integer(c_int64_t), value :: job, first, rows, room
    integer(c_int32_t), value :: by_column
    type(c_ptr), value :: out
  end function
  integer(c_int32_t) function c_start_rows(job, first, rows) bind(c, name='geotour_start_rows')
    import
    integer(c_int64_t), value :: job, first, rows
  end function
  integer(c_int32_t) function c_start_write(job, path, part) bind(c, name='geotour_start_write')
    import
    integer(c_int64_t), value :: job
    character(kind=c_char), intent(in) :: path(*), part(*)
  end function
  type(c_ptr) function c_version() bind(c, name='geotour_version')
    import
  end function
  integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
    import
    type(c_ptr), value :: text
  end function
  integer(c_int32_t) function c_describe(topic, text, size, length) bind(c, name='geotour_describe')
    import
    character(kind=c_char) :: topic(*), text(*)
    integer(c_int64_t), value :: size
    integer(c_int64_t) :: length
  end function
  integer(c_int32_t) function c_id_column(n, names, index) bind(c, name='geotour_id_column')
    import
    integer(c_int64_t), value :: n
    type(c_ptr), intent(in) :: names(*)
    integer(c_int64_t) :: index
  end function
  integer(c_int32_t) function c_create(job) bind(c, name='geotour_create')
    import
    integer(c_int64_t) :: job
  end function
  integer(c_int32_t) function c_error(job, text, size, length) bind(c, name='geotour_error')
    import
    integer(c_int64_t), value :: job, size
    character(kind=c_char) :: text(*)
    integer(c_int64_t) :: length
  end function
  integer(c_int32_t) function c_set_points(job, layer, n, x, y, missing) bind(c, name='geotour_set_points')
    import
    integer(c_int64_t), value :: job, n
    character(kind=c_char), intent(in) :: layer(*)
    real(c_double), intent(in) :: x(*), y(*)
    integer(c_int8_t), intent(in) :: missing(*)
  end function
  integer(c_int32_t) function c_set_shapes(job, layer, n, sizes, vertices, x, y) bind(c, name='geotour_set_shapes')
    import
    integer(c_int64_t), value :: job, n, vertices
    character(kind=c_char), intent(in) :: layer(*)
    integer(c_int64_t), intent(in) :: sizes(*)
    real(c_double), intent(in) :: x(*), y(*)
  end function
  integer(c_int32_t) function c_set_wkb(job, layer, n, sizes, bytes, wkb) bind(c, name='geotour_set_wkb')
    import
    integer(c_int64_t), value :: job, n, bytes
    character(kind=c_char), intent(in) :: layer(*)
    integer(c_int64_t), intent(in) :: sizes(*)
    integer(c_int8_t), intent(in) :: wkb(*)
  end function
  integer(c_int32_t) function c_set_numbers(job, layer, column, n, values) bind(c, name='geotour_set_numbers')
    import
    integer(c_int64_t), value :: job, n
    character(kind=c_char), intent(in) :: layer(*), column(*)
    real(c_double), intent(in) :: values(*)
  end function
  integer(c_int32_t) function c_set_texts(job, layer, column, n, values) bind(c, name='geotour_set_texts')
    import
    integer(c_int64_t), value :: job, n
    character(kind=c_char), intent(in) :: layer(*), column(*)
    type(c_ptr), intent(in) :: values(*)
  end function
  integer(c_int32_t) function c_set_array(job, name, rows, columns, values) bind(c, name='geotour_set_array')
    import
    integer(c_int64_t), value :: job, rows, columns
    character(kind=c_char), intent(in) :: name(*)
    real(c_double), intent(in) :: values(*)
  end function
  integer(c_int32_t) function c_set_decoder(job, decode, data) bind(c, name='geotour_set_decoder')
    import
    integer(c_int64_t), value :: job
    type(c_funptr), value :: decode
    type(c_ptr), value :: data
  end function
  integer(c_int32_t) function c_set_gpu_decoder(job, ptx, size, data, scratch) bind(c, name='geotour_set_gpu_decoder')
    import
    integer(c_int64_t), value :: job, size, scratch
    character(kind=c_char), intent(in) :: ptx(*)
    integer(c_int8_t), intent(in) :: data(*)
  end function
  integer(c_int32_t) function c_set_option(job, name, text) bind(c, name='geotour_set_option')
    import
    integer(c_int64_t), value :: job
    character(kind=c_char), intent(in) :: name(*), text(*)
  end function
  integer(c_int32_t) function c_clear(job, layer) bind(c, name='geotour_clear')
    import
    integer(c_int64_t), value :: job
    character(kind=c_char), intent(in) :: layer(*)
  end function
  integer(c_int32_t) function c_set_file(job, layer, path) bind(c, name='geotour_set_file')
    import
    integer(c_int64_t), value :: job
    character(kind=c_char), intent(in) :: layer(*), path(*)
  end function
  integer(c_int32_t) function c_wait(job, seconds, fraction) bind(c, name='geotour_wait')
    import
    integer(c_int64_t), value :: job
    real(c_double), value :: seconds
    real(c_double) :: fraction
  end function
  integer(c_int32_t) function c_get_count(job, table, rows) bind(c, name='geotour_get_count')
    import
    integer(c_int64_t), value :: job
    character(kind=c_char), intent(in) :: table(*)
    integer(c_int64_t) :: rows
  end function
  integer(c_int32_t) function c_get_integers(job, table, column, values, room) bind(c, name='geotour_get_integers')
    import
    integer(c_int64_t), value :: job, room
    character(kind=c_char), intent(in) :: table(*), column(*)
    integer(c_int64_t) :: values(*)
  end function
  integer(c_int32_t) function c_get_numbers(job, table, column, values, room) bind(c, name='geotour_get_numbers')
    import
    integer(c_int64_t), value :: job, room
    character(kind=c_char), intent(in) :: table(*), column(*)
    real(c_double) :: values(*)
  end function
  integer(c_int32_t) function c_get_text(job, table, column, row, text, size, length) bind(c, name='geotour_get_text')
    import
    integer(c_int64_t), value :: job, row, size
    character(kind=c_char) :: table(*), column(*), text(*)
    integer(c_int64_t) :: length
  end function
  integer(c_int32_t) function c_get_texts(job, table, column, texts, size, length) bind(c, name='geotour_get_texts')
    import
    integer(c_int64_t), value :: job, size
    character(kind=c_char) :: table(*), column(*), texts(*)
    integer(c_int64_t) :: length
  end function
  integer(c_int32_t) function c_get_bytes(job, table, column, row, bytes, size, length) bind(c, name='geotour_get_bytes')
    import
    integer(c_int64_t), value :: job, row, size
    character(kind=c_char), intent(in) :: table(*), column(*)
    integer(c_int8_t) :: bytes(*)
    integer(c_int64_t) :: length
  end function
  integer(c_int32_t) function c_get_document(job, format, text, size, length) bind(c, name='geotour_get_document')
    import
    integer(c_int64_t), value :: job, size
    character(kind=c_char) :: format(*), text(*)
    integer(c_int64_t) :: length
  end function
end interface

abstract interface
  integer(c_int32_t) function counting(n, options, count, seconds, error, size) bind(c)
    import
    integer(c_int64_t), value :: n, size
    character(kind=c_char), intent(in) :: options(*)
    integer(c_int64_t) :: count
    real(c_double) :: seconds
    character(kind=c_char) :: error(*)
  end function
  integer(c_int32_t) function integrating(from, to, intervals, options, integral, seconds, error, size) bind(c)
    import
    real(c_double), value :: from, to
    integer(c_int64_t), value :: intervals, size
    character(kind=c_char), intent(in) :: options(*)
    real(c_double) :: integral, seconds
    character(kind=c_char) :: error(*)
  end function
  integer(c_int32_t) function stepping(n, phi, energy, spacing, time_step, steps, options, norm, seconds, error, size) bind(c)
    import
    integer(c_int64_t), value :: n, steps, size
    type(c_ptr), value :: phi, energy
    real(c_double), value :: spacing, time_step
    character(kind=c_char), intent(in) :: options(*)
    real(c_double) :: norm, seconds
    character(kind=c_char) :: error(*)
  end function
end interface
procedure(counting), bind(c, name='geotour_sieve') :: c_sieve
procedure(counting), bind(c, name='geotour_trial') :: c_trial
procedure(integrating), bind(c, name='geotour_trapezoid_doubles') :: c_trapezoid_doubles
procedure(integrating), bind(c, name='geotour_trapezoid_floats') :: c_trapezoid_floats
procedure(stepping), bind(c, name='geotour_schroedinger_doubles') :: c_schroedinger_doubles
procedure(stepping), bind(c, name='geotour_schroedinger_floats') :: c_schroedinger_floats
