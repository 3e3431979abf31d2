// The rounds of the search for one tour, in plain C. Go twin: rounds_host.go; rounds_gpu.go launches them.
#include "lk/cycle.cuh"
#include "lk/kick.cuh"
#include "lk/merge.cuh"

// An item is a position of a new member, whose nodes are in place.
ITEM_KERNEL lk_admit(GRAPH_PARAMETERS, ROUND_PARAMETERS) {
    Graph graph = GRAPH_ARGUMENTS;
    Round round = ROUND_ARGUMENTS;
    if (item_index() >= count * nodes) return;
    int member = first + item_index() / nodes, position = item_index() % nodes;
    Ring ring = ring_on_side(&round, member, 0);
    ring.positions[ring.nodes[position]] = position;
    ring.legs[position] = leg_cost(&graph, ring.nodes[position], ring.nodes[wrap(position + 1, ring.size)]);
    if (position % WORD_NODES != 0) return;
    int left = ring.size - position;
    waiting_of(&round, member)[position / WORD_NODES] = left < WORD_NODES ? (1u << left) - 1 : ~0u;
}

// Removes the first node of a slot's share from those that wait, and returns it or NONE.
DEVICE int take_waiting(Warp warp, const Round *round, int member, int slot) {
    GLOBAL uint32_t *words = waiting_of(round, member);
    int lo = slot * words_of(round) / round->slots, hi = (slot + 1) * words_of(round) / round->slots, node = NONE;
    for (int at = lo; at < hi && node == NONE && lane_index() == 0; at++) {
        uint32_t word = words[at];
        if (word == 0) continue;
        words[at] = word & (word - 1);
        node = at * WORD_NODES + lowest_bit(word);
        atomic_add32(&round->members[member].waiting, -1);
    }
    return lanes_from(node, 0);
}

// In the kernels that propose, a group is a slot of a member, and the first so many are skipped.
GROUP_KERNEL lk_descend(GRAPH_PARAMETERS, ROUND_PARAMETERS, int64_t skipped, GLOBAL const Candidate *candidates,
                        int64_t depth) {
    DECLARE_WARP(LANES);
    SHARED ChainScratch scratch;
    Graph graph = GRAPH_ARGUMENTS;
    Round round = ROUND_ARGUMENTS;
    int index = skipped + group_index(), member = round.first + index / round.slots;
    Chainer c = new_chainer(graph, ring_of(&round, member), candidates, &scratch);
    Offer offer = {0, index % round.slots};
    for (int tried = 0, anchor = NONE; tried < 2 * ANCHORS_PER_SLOT && offer.gain == 0; tried++) {
        if (tried % 2 == 0) anchor = take_waiting(warp, &round, member, offer.slot);
        if (anchor == NONE) return;
        begin_draft(&c, depth, DESCENT_HOMING);
        offer.gain = try_chain(warp, &c, end_at(c.draft.ring.positions[anchor], tried % 2));
    }
    if (offer.gain > 0) offer_draft(warp, &c.draft, &round, member, offer);
}

GROUP_KERNEL lk_kick(GRAPH_PARAMETERS, ROUND_PARAMETERS, int64_t skipped, GLOBAL const Candidate *candidates,
                     int64_t kicks, GLOBAL const double *aim, GLOBAL const Candidate *likely_ends,
                     int64_t likely_count) {
    DECLARE_WARP(LANES);
    SHARED ChainScratch scratch;
    SHARED int32_t anchors[MOST_WAITING];
    Graph graph = GRAPH_ARGUMENTS;
    Round round = ROUND_ARGUMENTS;
    int index = skipped + group_index(), member = round.first + index / round.slots;
    Offer offer = {0, index % round.slots};
    if (offer.slot * round.count + member - round.first >= kicks) return;
    Chainer c = new_chainer(graph, ring_of(&round, member), candidates, &scratch);
    uint64_t random = random_of(&round, member, offer.slot);
    int node = pick(aim, graph.dummy, offer.slot, round.slots, &random);
    begin_draft(&c, REPAIR_MOVES, random_below(&random, MOST_HOMING + 1));
    offer.gain = repair(warp, &c, kick(warp, &c, node, likely_ends, likely_count, &random), anchors);
    if (offer.gain >= 0) offer_draft(warp, &c.draft, &round, member, offer);
}

// An item is a leg of a member. It writes how the cycles go on from its two ends, or NONE if the partner has it too.
ITEM_KERNEL lk_link(GRAPH_PARAMETERS, ROUND_PARAMETERS, GLOBAL int32_t *all_next) {
    Round round = ROUND_ARGUMENTS;
    if (item_index() >= count * nodes) return;
    int member = (int)item_index() / round.size, below = end_at((int)item_index() % round.size, 1);
    uint64_t random = random_of(&round, member, 0);
    Parents p = {ring_of(&round, member), ring_of(&round, members[member].partner), random_next(&random)};
    GLOBAL int32_t *next = all_next + 2 * nodes * member;
    int above = facing(&p.a, below);
    if (has_leg(&p.b, node_at(&p.a, below), node_at(&p.a, above))) {
        next[below] = NONE;
        return;
    }
    next[below] = next_in_cycle(&p, below);
    next[above] = next_in_cycle(&p, above);
}

GROUP_KERNEL lk_crossover(GRAPH_PARAMETERS, ROUND_PARAMETERS, int64_t skipped, GLOBAL const Candidate *candidates,
                          GLOBAL const int32_t *all_next, GLOBAL const int64_t *spacings,
                          GLOBAL const int32_t *commonness, double heat, int64_t most_legs, int64_t most_subtours,
                          int64_t splicers) {
    DECLARE_WARP(LANES);
    SHARED ChildScratch scratch;
    Graph graph = GRAPH_ARGUMENTS;
    Round round = ROUND_ARGUMENTS;
    int index = skipped + group_index(), member = index / round.slots;
    Offer offer = {0, index % round.slots};
    Bounds bounds = {(int)most_legs, (int)most_subtours, (int)splicers};
    Child c = {bounds, graph, ring_of(&round, member), candidates, &scratch, 0, 0};
    GLOBAL const int32_t *next = all_next + 2 * nodes * member;
    int hi = (offer.slot + 1) * nodes / slots;
    for (int lo = offer.slot * nodes / slots; lo < hi; lo += LANES) {
        int own_legs = lo + lane_index() < hi ? cycle_legs(&c, next, lo + lane_index()) : 0;
        for (uint32_t found = lanes_where(own_legs > 0); found; found &= found - 1) {
            int position = lo + lowest_bit(found), legs = lanes_from(own_legs, lowest_bit(found));
            int64_t spacing = spacings[c.ring.nodes[position]], gain = list_cycle(warp, &c, next, position, legs);
            if (gain <= -spacing) continue;
            lanes_sync();
            offer.gain = make_child(warp, &c, legs, gain, -spacing);
            if (offer.gain <= -spacing || offer.gain < 0) continue;
            offer.count = list_cuts(warp, &c);
            int64_t loss = heat == 0 ? 0 : entropy_loss(warp, &c, &round, member, offer.count, commonness);
            if ((double)offer.gain * ENTROPY_UNIT > heat * (double)spacing * (double)loss) {
                offer_child(warp, &c, &round, member, offer);
                return;
            }
        }
    }
}

// So many groups share a member's offers. One alone goes on until all are decided.
GROUP_KERNEL lk_decide(GRAPH_PARAMETERS, ROUND_PARAMETERS, int64_t groups) {
    DECLARE_WARP(LANES);
    Round round = ROUND_ARGUMENTS;
    int member = round.first + group_index() / (int)groups, offered = members[member].offers;
    GLOBAL const Offer *list = offers_of(&round, member);
    bool decided;
    do {
        decided = true;
        for (int lo = group_index() % (int)groups; lo < offered; lo += LANES * groups) {
            int own = lo + lane_index() * groups;
            uint32_t open = lanes_where(own < offered && state_of(&list[own]) == UNDECIDED);
            for (; open; open &= open - 1) decided &= decide(warp, &round, member, lanes_from(own, lowest_bit(open)));
        }
    } while (groups == 1 && !decided);
}

// So many groups share a member's offers. The marks, which must be clear, get a bit for each cut that is made.
GROUP_KERNEL lk_lay_out(GRAPH_PARAMETERS, ROUND_PARAMETERS, int64_t groups, GLOBAL Stretch *stretches,
                        GLOBAL uint32_t *marks, int64_t wakes) {
    DECLARE_WARP(LANES);
    SHARED MergeScratch scratch;
    Round round = ROUND_ARGUMENTS;
    int64_t part = group_index() / (int)groups;
    int member = first + part;
    for (int index = group_index() % (int)groups; index < members[member].offers; index += groups) {
        GLOBAL const Offer *offer = offers_of(&round, member) + index;
        if (wakes) wake(warp, &round, member, offer);
        if (offer->state != TAKEN) continue;
        lay_out(warp, &round, member, offer, stretches + part * nodes, &scratch);
        for (int k = lane_index(); k < offer->count; k += LANES) {
            set_bit(marks + part * words_of(&round), scratch.positions[k]);
        }
        if (lane_index() != 0) continue;
        atomic_add64(&members[member].gain, offer->gain);
        atomic_add32(&members[member].taken, 1);
    }
}

// So many groups share a member's positions.
GROUP_KERNEL lk_write(GRAPH_PARAMETERS, ROUND_PARAMETERS, int64_t groups, GLOBAL const Stretch *stretches,
                      GLOBAL const uint32_t *all_marks) {
    DECLARE_WARP(LANES);
    Graph graph = GRAPH_ARGUMENTS;
    Round round = ROUND_ARGUMENTS;
    int64_t part = group_index() / (int)groups;
    int member = first + part, lo = group_index() % (int)groups * WORDS_TOGETHER;
    if (members[member].taken == 0) return;
    GLOBAL const uint32_t *marks = all_marks + part * words_of(&round);
    int last_cut = last_bit_before(warp, marks, lo);
    for (int word = lo; word < lo + WORDS_TOGETHER && word < words_of(&round); word++) {
        uint32_t bits = marks[word], earlier = bits_before_lane(bits);
        int position = word * WORD_NODES + lane_index();
        int before = earlier ? word * WORD_NODES + highest_bit(earlier) : last_cut;
        if (position < round.size) {
            move_cell(&graph, &round, member, stretches + part * nodes, position, before, bits >> lane_index() & 1);
        }
        if (bits) last_cut = word * WORD_NODES + highest_bit(bits);
    }
}
