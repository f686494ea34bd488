// Prefix sums within one workgroup, by doubling steps (Hillis and Steele, 1986). They sum pairs, which costs no more.
//
// To sum a longer array, each thread totals its `share_of` it, asks for the `sum_before`, and walks its share again.

// The threads of a workgroup that calls these.
const SUM_THREADS = 256u;

var<workgroup> partial_sums: array<vec2u, SUM_THREADS>;

// The sum of `own` over the threads before this one. Every thread must call it.
fn sum_before(thread: u32, own: vec2u) -> vec2u {
    var total = own;
    for (var step = 1u; step < SUM_THREADS; step *= 2u) {
        partial_sums[thread] = total;
        workgroupBarrier();
        if thread >= step {
            total += partial_sums[thread - step];
        }
        workgroupBarrier();
    }
    return total - own;
}

// The start and end of a thread's share of `count` things.
fn share_of(thread: u32, count: u32) -> vec2u {
    return min(vec2u(thread, thread + 1u) * ((count + SUM_THREADS - 1u) / SUM_THREADS), vec2u(count));
}
