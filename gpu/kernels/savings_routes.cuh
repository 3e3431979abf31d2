// Pairs, route ends and limits of the savings method. Go twins: vrp/savings/savings.go and routes.go.
#pragma once

#include <stdint.h>

struct __align__(16) Pair {
    int64_t saving;
    int32_t i, j;

    __device__ bool before(const Pair &q) const {
        return saving > q.saving || (saving == q.saving && (i < q.i || (i == q.i && j < q.j)));
    }
};

struct End {
    int64_t load, booked;
    int32_t stops, other;
};

struct Route : End {
    int64_t length;
};

enum Role { TAIL = 1, HEAD = 2 };

struct Limits {
    int64_t load, length, stops;

    __device__ bool allow(const End &a, const End &b, int64_t saving) const {
        return a.load + b.load <= load && a.stops + b.stops <= stops && a.booked + b.booked - saving <= length;
    }
};
