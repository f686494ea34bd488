// What each job's splats have let through to one pixel so far.

// The jobs that a pixel keeps at once. Another takes the place of one of them.
const KEPT = 32u;

struct Clears {
    // One more than a job.
    jobs: array<u32, KEPT>,
    shares: array<f32, KEPT>,
}

// Adds a splat. Returns what its job lets through before it, and after.
fn dim(clears: ptr<private, Clears>, job: u32, alpha: f32) -> vec2f {
    let place = job % KEPT;
    let before = select(1.0, (*clears).shares[place], (*clears).jobs[place] == job + 1u);
    (*clears).jobs[place] = job + 1u;
    (*clears).shares[place] = before * (1.0 - alpha);
    return vec2f(before, before * (1.0 - alpha));
}
