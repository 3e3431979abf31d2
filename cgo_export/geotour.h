/* geotour: tours and distance matrices, on one core, all cores or a GPU. MIT licence.
 *
 * Positions are longitude and latitude in degrees, or x and y under "--metric plane". Text is UTF-8 and
 * ends with a zero byte. Rows count from 0; messages, which are for people, count them from 1.
 *
 * The library copies what it is given and writes only to the caller's buffers. Any call may come from any
 * thread at any time. Nothing prints or exits. A child made by fork() must not call the library.
 *
 * An array that goes in follows its count, and a buffer that comes out is followed by its size. A count past
 * a limit of docs/limits.md is refused before the array is read.
 *
 * A call that fills a buffer of `size` bytes sets *length, unless that is NULL, to the bytes of the whole
 * value, not counting a text's final zero. A NULL buffer of size 0 only asks for that length. */
#ifndef GEOTOUR_H
#define GEOTOUR_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Statuses. Treat any that you do not know as a failure. */
enum {
    GEOTOUR_OK = 0,
    GEOTOUR_BAD_INPUT = 1,    /* the stops or an option need correcting */
    GEOTOUR_TOO_LARGE = 2,    /* past a limit, or too large for memory */
    GEOTOUR_NO_GPU = 3,       /* the GPU was asked for, and is absent or failed */
    GEOTOUR_CANCELLED = 4,    /* the job was cancelled before it had a result */
    GEOTOUR_RUNNING = 5,      /* the job has not ended yet */
    GEOTOUR_BAD_CALL = 6,     /* a null pointer, a negative size, an unknown name, or no result to read */
    GEOTOUR_BAD_HANDLE = 7,   /* the job was freed or never made */
    GEOTOUR_SHORT_BUFFER = 8, /* the value does not fit; the buffer is untouched */
    GEOTOUR_INTERNAL = 9      /* a fault in geotour */
};

/* Plans one round trip through n stops. Degrees in, metres out, unless the options name another unit.
 * By default it searches for a fixed amount of work, which takes seconds for thousands of stops; "--seconds 1"
 * sets the time, and "--method savings" answers at once with a longer tour.
 *
 * options: the command line's flags, such as "--metric sphere --backend gpu", or NULL. The stops' ids, as
 *          --depot takes them, are their numbers from 1. With --open, --start or --end the route does
 *          not return.
 * order:   gets n indices from 0 in visiting order, each once: the depot or start first, and an end last.
 * length:  gets the length, with the way back of a round trip; may be NULL.
 * error:   gets the message, cut to error_size, or "" on success; may be NULL.
 *
 * If the options call for several routes or leave a point out, the status is GEOTOUR_BAD_INPUT: such
 * plans need a job. A failure leaves order and length untouched. */
int32_t geotour_tour(int64_t n, const double *lon, const double *lat, const char *options,
                     int32_t *order, double *length, char *error, int64_t error_size);

/* Works out the distances among n points. Degrees in, metres out, unless the options name another unit.
 * out gets n * n distances, row by row. options and error are as for geotour_tour. Other targets, a block of
 * rows, floats and the nearest targets need a job. */
int32_t geotour_matrix(int64_t n, const double *lon, const double *lat, const char *options,
                       double *out, char *error, int64_t error_size);

/* The calibration workloads. options takes --backend, --device and --threads, or is NULL; a value has the same
 * bits on every back end. seconds gets the time of the work, without the GPU's start-up or copies of a grid.
 * It and the value's pointer may be NULL, and a failure leaves them untouched. error is as for geotour_tour. */

/* Count the primes below n: by a sieve, up to 10^14, or by trial division, up to 2^32 - 1. */
int32_t geotour_sieve(int64_t n, const char *options, int64_t *count, double *seconds,
                      char *error, int64_t error_size);
int32_t geotour_trial(int64_t n, const char *options, int64_t *count, double *seconds,
                      char *error, int64_t error_size);

/* Integrate 1/ln x between bounds above 1 by the trapezoidal rule, in double or in single precision. */
int32_t geotour_trapezoid_doubles(double from, double to, int64_t intervals, const char *options,
                                  double *integral, double *seconds, char *error, int64_t error_size);
int32_t geotour_trapezoid_floats(double from, double to, int64_t intervals, const char *options,
                                 double *integral, double *seconds, char *error, int64_t error_size);

/* Do the step phi -= i time_step (-laplacian(phi) + energy phi) on an n by n grid that wraps round at its edges.
 * phi has each cell's real and imaginary part in turn, as C's and Fortran's complex arrays do, and energy has the
 * cells in the same order. norm gets the sum of |phi|^2. If that more than doubles, the status is
 * GEOTOUR_BAD_INPUT. A failure leaves phi untouched. */
int32_t geotour_schroedinger_doubles(int64_t n, double *phi, const double *energy, double spacing, double time_step,
                                     int64_t steps, const char *options, double *norm, double *seconds,
                                     char *error, int64_t error_size);
int32_t geotour_schroedinger_floats(int64_t n, float *phi, const float *energy, double spacing, double time_step,
                                    int64_t steps, const char *options, double *norm, double *seconds,
                                    char *error, int64_t error_size);

/* Returns the library's version, such as "1.2.3". The text is the library's own and lasts for ever. */
const char *geotour_version(void);

/* Gives JSON on a topic: "options", the table of all options; "road-tags", the columns of roads that are
 * read as OpenStreetMap's tags, alone or before a colon; or "devices", the cores and GPUs, for which
 * it loads the drivers of CUDA and OpenCL, if there are any. */
int32_t geotour_describe(const char *topic, char *json, int64_t size, int64_t *length);

/* Gives the index of the column that a layer with these n columns takes its ids from, where no option names one;
 * or -1 if there is none. docs/formats.md lists the usual names. */
int32_t geotour_id_column(int64_t n, const char *const *names, int64_t *index);

/* A job holds input, options, one run at a time, and the last run's result. A handle is never 0 and is
 * never used twice. */
typedef int64_t geotour_job;

int32_t geotour_create(geotour_job *job);

/* Cancels the job's run, waits for it to end, and frees the job. */
int32_t geotour_free(geotour_job job);

/* Gives the message of the job's latest failed call, or "". It alone cuts a text to fit its buffer. For a
 * bad handle it gives a message and GEOTOUR_BAD_HANDLE. */
int32_t geotour_error(geotour_job job, char *text, int64_t size, int64_t *length);

/* Input. Setting a thing again replaces it, and counts from the next start. The layers are
 *
 *   "stops"   the places to visit, or a matrix's origins
 *   "depots"  optional: depots that are no stops, perhaps with ids and the columns of a window
 *   "start", "end"
 *             optional: one point each, in place of the option of that name
 *   "fleet"   optional: a row for each vehicle, or for several that are alike, with the columns that
 *             docs/fleets.md lists. With positions, a vehicle that names no depot or start is based where
 *             it stands. The option fleet names a file instead.
 *   "shipments"
 *             optional, columns only: a row for each load that goes from one stop to another, with "from", "to"
 *             and the other columns that docs/work.md lists. The option shipments names a file instead.
 *   "refuel"  optional, with the option leg-range: the only fields at which a hop may land, perhaps with ids
 *   "avoid"   optional, shapes: polygons that no leg enters, perhaps with a column "name"
 *   "roads"   optional, shapes: lines that legs follow, with the columns that the options direction-field and
 *             speed-field name, or with OpenStreetMap's tags. The options refuel, avoid and roads name files
 *             instead; see docs/travel.md and docs/roads.md.
 *   "targets" optional, for "matrix": other places than the origins. With ids and no positions, they are the
 *             origins under other ids.
 *   "costs"   optional, columns only: your own costs, matched to the stops by id, so that those need no
 *             positions. Long, with the columns "from", "to" and "cost" or the other names that a file may
 *             have; or square, with the origins' ids first and then a column named by each target's id.
 *             A name may end in a unit, as "distance_km" and "duration_s" do, and a long table may have both.
 *             The option costs names a file instead.
 *   "plan"    for "check" and "recount", columns only: a row for each visit, in order, as in a result's table
 *             "stops". "row" or else "id" names the stop. A change in the optional "vehicle" begins a new
 *             route, which belongs to the vehicle of that number. A route begins with its start, if it has
 *             one, unless the optional "order" is above 0 there. If there is a column "is_depot", a round
 *             trip also ends with its start. A depot on the way is a reload, "shipment" names the one that a
 *             visit is for, and rows whose "role" is refuel, break or rest are passed over.
 *             With the columns "route", "order" and "role", it is the table fleet_stops as a planner has edited it,
 *             and its rows may come in any order; docs/editing.md has the rules.
 *   "initial" optional, for "solve" and "compare": the plan that the search starts from, with columns as in
 *             "plan". It has to pass the check, but may lack stops, and name by "id" some that are gone.
 *             Columns without rows remove it. The option initial names a file instead.
 *
 * In results, plans and costs, the rows of depots, start and end follow the stops' in that order. Then come
 * the vehicles' positions, each once, that are none of those points. */

/* Sets a layer's positions. missing is NULL, or not 0 for each row that has no position: such a stop ends
 * up unserved, whereas a NaN is refused. */
int32_t geotour_set_points(geotour_job job, const char *layer, int64_t n, const double *x, const double *y,
                           const int8_t *missing);

/* Set the shapes of the layer "avoid" or "roads", in the stops' coordinates. The n rows lie one after the
 * other, and sizes has the vertices or the bytes of each; 0 is a row without a shape. As vertices, a row is one
 * line, or one ring that need not be closed. As well-known binary it may have holes and several parts; Z and M
 * are dropped. */
int32_t geotour_set_shapes(geotour_job job, const char *layer, int64_t n, const int64_t *sizes,
                           int64_t vertices, const double *x, const double *y);
int32_t geotour_set_wkb(geotour_job job, const char *layer, int64_t n, const int64_t *sizes, int64_t size,
                        const uint8_t *wkb);

/* Set a column of a layer. NaN, NULL and "" mean no value. The column that the option id-field names holds the
 * ids, or else the one that geotour_id_column gives; in other layers than the stops, "$id" comes before both. With a
 * column "$feature", messages say "feature" and its value in place of "row" and its number. The stops with a
 * number above 0 in a column "$depot" are the depots, in place of the option depot. Times are numbers
 * of minutes, or text such as "08:30" and "2026-03-31 08:30". */
int32_t geotour_set_numbers(geotour_job job, const char *layer, const char *column, int64_t n,
                            const double *values);
int32_t geotour_set_texts(geotour_job job, const char *layer, const char *column, int64_t n,
                          const char *const *values);

/* Removes a layer's positions, shapes and columns. */
int32_t geotour_clear(geotour_job job, const char *layer);

/* Sets an array, given row by row. "costs" is square, origins down and targets across, used
 * in place of a metric. NaN and infinity mean unreachable. With it, positions only serve to draw lines.
 * The option cost-unit names its unit.
 * "known", for "evolve", has the keys of a solution to start from in each row.
 * An array without rows removes the earlier one. */
int32_t geotour_set_array(geotour_job job, const char *name, int64_t rows, int64_t columns,
                          const double *values);

/* Names a file that each start reads a layer from, as the command line does; NULL or "" names none. The one such
 * layer is "stops". The options where, targets and costs then apply, and no stops or costs may be set
 * from memory. */
int32_t geotour_set_file(geotour_job job, const char *layer, const char *path);

/* A decoder of your own, for the genetic engine that the kind "evolve" runs. It turns n keys, each from 0 up to,
 * but without, 1, into *cost, which may be infinite, and may write better keys back. It returns 0; any other
 * status, or a cost of NaN, ends the run with GEOTOUR_BAD_INPUT.
 *
 * It is called on the library's threads, several at once unless the back end is cpu. It must not throw, jump
 * out, or free or wait for its own job. A crash in it ends the process. */
typedef int32_t (*geotour_decoder)(void *data, float *keys, int32_t n, double *cost);

/* Sets the decoder for cpu and mcpu; NULL removes it. data is not copied, but handed to each call. */
int32_t geotour_set_decoder(geotour_job job, geotour_decoder decode, void *data);

/* Sets the decoder for gpu: the text of the PTX compiled from a source that includes geotour_decoder.cuh; NULL
 * removes it. The `size` bytes of data are copied to each card, and each call gets `scratch` bytes of its own.
 * A crash on the card gives GEOTOUR_NO_GPU, and the process cannot use that card again. */
int32_t geotour_set_gpu_decoder(geotour_job job, const char *ptx, int64_t size, const void *data,
                                int64_t scratch);

/* Sets an option, named as its flag without the dashes. NULL or "" restores the default. As on the command
 * line, a job's lengths are in km unless the option unit says otherwise. */
int32_t geotour_set_option(geotour_job job, const char *name, const char *value);

/* Sets options from flags, such as "--max-stops 20 --dense". If one is wrong, none is set. */
int32_t geotour_set_flags(geotour_job job, const char *flags);

/* Drops the last result and starts a run in the background. kind is "solve", "compare", "check", "recount" or
 * "matrix", which only checks the input; the calls below then work out any of its rows, as often as wanted.
 * The kind "calibrate" measures the machine; it needs no input, and takes the options backends, device and
 * threads.
 * The kind "evolve" needs a decoder and the option keys, and takes the options that list it among their jobs. */
int32_t geotour_start(geotour_job job, const char *kind);

/* These start a run that goes on from the last result, with the input and options of that. The result stays,
 * also if the run fails or is cancelled. Wait for them as for geotour_start. */

/* Fill out, which has room for `capacity` values, with `rows` rows of the matrix from row `first` on: row by
 * row, or with column_major not 0, column by column as in Fortran. NaN stands for no distance. The library
 * writes to out until the run has ended, and leaves it partly filled after a cancel. */
int32_t geotour_start_fill_doubles(geotour_job job, int64_t first, int64_t rows, int32_t column_major,
                                   double *out, int64_t capacity);
int32_t geotour_start_fill_floats(geotour_job job, int64_t first, int64_t rows, int32_t column_major,
                                  float *out, int64_t capacity);

/* Makes the table "pairs", or with the option form=summary "statistics", for those rows of the matrix. */
int32_t geotour_start_rows(geotour_job job, int64_t first, int64_t rows);

/* Writes the result, whole or not at all, in the format of the path's extension: a matrix as .csv, .npy or
 * .geojson, a plan as .gpx, .kml, .geojson, .csv, .osm, .tour, .sol or .json, and its itinerary as .html or .xlsx. part
 * is NULL, or after "compare" a back end. */
int32_t geotour_start_write(geotour_job job, const char *path, const char *part);

/* Waits until the run ends and returns its status, or GEOTOUR_RUNNING once the seconds have passed. 0 only
 * polls; a negative number waits as long as it takes. fraction, unless NULL, gets the share done, 0 to 1.
 * The table "progress" has the cost so far. */
int32_t geotour_wait(geotour_job job, double seconds, double *fraction);

/* Asks the run, if there is one, to end, and returns at once. A search that has a plan then ends with
 * GEOTOUR_OK: the result is its best plan so far, with cancelled 1 in "summary" and a warning. A comparison
 * keeps the back ends that have a plan, and lists the others in "skipped". Any other run ends with
 * GEOTOUR_CANCELLED, unless it was about to finish. So GEOTOUR_OK always means that there is a result. */
int32_t geotour_cancel(geotour_job job);

/* Results are tables with named columns, of integers (i), numbers (n), text (t) or bytes (b). A column
 * whose name ends in "row" holds rows of the input, or -1 for an open end. An absent number is NaN. Times
 * are minutes from the origin, and absent without a speed or roads; a column of text that ends in "_time" has
 * them in the style of the input's.
 * Loads come for each kind as load_1, load_2 and so on; "load" is the first, or 0.
 *
 *   summary     one row: cost n, unit t, metric t, method t, backend t, threads i, seconds n, depot_row i,
 *               lower_bound n (no tour costs less) and gap n (percent of it by which cost is higher), both NaN
 *               without a bound; optimal i, guarantee t (those in words), subsets i (of branch and bound);
 *               of the search, else 0: seed i, iterations i, batch i, cancelled i;
 *               priced i (1 if cost is money, 0 if it is the length), length n, longest n (of the routes),
 *               missed_prizes n (their part of cost),
 *               clock t ("minutes", "clock", "date-time", or "" without times), origin t (time 0);
 *               cost_unit t (the unit, "min" on the fastest roads, or "" for money), travel_time n (minutes
 *               by road), travel t (those of avoid, leg-range and roads that apply, between commas)
 *   routes      vehicle i (from 1, in the fleet's order), name t, depot_row i and depot t (the start and its
 *               id), end_row i, end t, stops i (without start and end), length n, cost n, load n, duration n,
 *               departure n, departure_time t, return n, return_time t, travel_time n, landings i, days i,
 *               line b (a WKB MultiLineString, split at 180 degrees; empty without positions)
 *   stops       each route's start, stops and end, without an end that is open: vehicle i, order i (0 at the
 *               start, 1 at the first stop), row i, id t, is_depot i (1 for start and end), leg n (the way
 *               here), distance n (since the start), load n (served so far), arrival n, arrival_time t,
 *               wait n, departure n, departure_time t, role t ("depot", "stop", "pickup", "delivery", or
 *               "reload", which has an order too), shipment t, day i (from 1, or -1 in a job of one day),
 *               aboard_1 n and so on (the load of each kind as the vehicle leaves)
 *   path        as stops, with the roles "refuel", "break" and "rest" between them. A leg belongs to the first
 *               row at its end. A break on the road has the row -1.
 *               Also is_landing i, x n, y n, snap n (the distance to the roads) and field_row i. A landing
 *               has the order of the visit before it; at a field of "refuel", its row is -1 and field_row is not.
 *   legs        each way from one place to another, which a landing ends and a break on the road does not:
 *               vehicle i, day i, order i (from 1), from_id t, to_id t, length n, departure n, departure_time t,
 *               arrival n, arrival_time t, minutes n, aboard_1 n and so on, line b (as a route's)
 *   snaps       by road, each place with a position: row i, id t, is_target i, distance n, on_road i (0 if that
 *               is beyond the limit), x n and y n (the nearest point of a road)
 *   unserved    row i, id t, reason t, which begins with "no room found" if a larger fleet would serve it;
 *               shipment t, which is the id if that is a shipment's. Its row is then that of its pickup.
 *   changes     text t: what a planner has edited, and how the plan differs from "initial"
 *   depots      all places that are no stops, used or not: row i, id t, x n, y n
 *   idle        the vehicles without a route, if their number is given: vehicle i, name t
 *   kinds       of load, in the order of their columns: name t
 *   columns     what each column of the input was taken for: table t, column t, role t
 *   stages      name t, backend t, seconds n
 *   score       value i. Of two plans for one problem, the better has the lower value in the first row that differs.
 *   history     the best cost over time: seconds n, cost n
 *   warnings    text t
 *   progress    one row, also while running: fraction n, stage t, backend t, cost n (of the best plan
 *               so far, never below the result's; NaN while there is none, and where a better plan may cost
 *               more), cost_unit t. Under the option seconds the fraction follows the time.
 *
 * The tables tour_routes, tour_stops, fleet_routes, fleet_stops, fleet_unserved and fleet_legs are a plan as the layers
 * of a GIS, with the fields that docs/qgis.md lists. Their integers are read as numbers, as they may be absent. A table
 * of stops also has $row, $x and $y, and the others have the rows of "routes" or "legs". Their fields are listed, in
 * order, by
 *
 *   fields      table t, name t, type t ("integer", "number", "text", or "date-time", which is read as text)
 *
 * After "compare", "mcpu/routes" and the like are one back end's tables, and plain names the first's. Also:
 *
 *   runs        summary's columns for each back end that ran, and speed_up n (over the first)
 *   skipped     backend t, reason t
 *   comparison  one row: equal i, serial_share n, gpu_start_seconds n, equal_work i (0 if a time limit or a
 *               cancel ended a search: the plans may then differ, and speed_up goes by iterations a second),
 *               equal_time i (1 if a time limit alone did), winner t (the fastest back end at equal work, the
 *               one with the best plan in equal time, or ""), verdict t (that in a sentence)
 *   pair        one row if the option pair is set: from t, to t, distance n, saving n
 *
 * "recount" is "check" for a plan that is to be drawn or written as it stands. It has the tables of a plan, the table
 * "broken" and the JSON of "check", valid i in "summary", and broken t in "routes", "stops" and "path". The plan may
 * name stops that are gone.
 *
 * After "check", with warnings, changes, idle, kinds and columns:
 *
 *   summary     one row: valid i, cost n, cost_unit t, priced i, length n, unit t, metric t
 *   broken      text t, for each rule that the plan breaks
 *   routes      vehicle i, name t, depot t, end t, stops i, length n, cost n, load n, duration n, departure n,
 *               return n
 *   unserved    id t, reason t, for the stops that the plan may leave out
 *
 * After "matrix", with the stages and warnings of the latest run:
 *
 *   summary     one row: origins i, targets i, unit t, metric t, backend t, threads i, seconds n,
 *               precision t (the option's value), travel t, has_minutes i
 *   snaps       as above
 *   unreachable row i, is_target i, id t, reason t, where areas, a range or roads cut a place off from most others
 *   places      those two as one layer: id t, layer t ("INPUT" or "TARGET"), snap n, reason t
 *   fields      of the layers "matrix", "lines" and "places": table t, name t, type t (also "origin" and "target", for
 *               their ids), column t (of pairs, statistics or places)
 *   size        one row, estimated from a sample when first read: pairs n, csv_bytes n
 *   pairs       origin_row i, target_row i, distance n; by origin, and with the options nearest or within the
 *               nearest first. With form=square it has every cell, NaN where those options leave one out.
 *               minutes n is the travel time if has_minutes is 1; see the option values.
 *               rank n (from 1 for each origin), unit t and line b (as a route's) are for a map.
 *   statistics  origin_row i, mean n, stddev n, min n, max n
 *
 * After "calibrate", with warnings; the documents have the rest:
 *
 *   workloads   name t, backend t, precision t, value n, seconds n, speed_up n, ok i
 *   findings    text t, on the size from which a back end wins
 *
 * After "evolve", with warnings and no documents. A cancel after the random start keeps the best so far.
 *
 *   summary      one row: cost n, iterations i (generations after the start), found_in i (the generation),
 *                stop t (target, stall, generations, cancel or time), cancelled i, backend t, threads i, cards i,
 *                seconds n
 *   keys         key n, of the best individual
 *   generations  generation i (from 0), population i (from 1), best n, median n, worst n */
int32_t geotour_get_count(geotour_job job, const char *table, int64_t *rows);

/* Copy a whole column into room for `capacity` values. Integers can also be read as numbers. */
int32_t geotour_get_integers(geotour_job job, const char *table, const char *column, int64_t *values,
                             int64_t capacity);
int32_t geotour_get_numbers(geotour_job job, const char *table, const char *column, double *values,
                            int64_t capacity);

/* Copies a whole column of text, with a zero byte after each cell. *length counts all of those. */
int32_t geotour_get_texts(geotour_job job, const char *table, const char *column, char *texts, int64_t size,
                          int64_t *length);

/* Copy one cell. */
int32_t geotour_get_text(geotour_job job, const char *table, const char *column, int64_t row, char *text,
                         int64_t size, int64_t *length);
int32_t geotour_get_bytes(geotour_job job, const char *table, const char *column, int64_t row,
                          uint8_t *bytes, int64_t size, int64_t *length);

/* Gives the whole result in a format: "json", as the command line prints it; or "html", which is a plan's
 * itinerary, and after "compare" or "calibrate" the report. */
int32_t geotour_get_document(geotour_job job, const char *format, char *text, int64_t size, int64_t *length);

#ifdef __cplusplus
}
#endif

#endif
