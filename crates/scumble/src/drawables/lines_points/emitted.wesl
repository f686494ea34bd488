// The source for an emitter. A job is one `Brood`.

import tables::geometry;
import package::gpu::math::PI;
import super::source::{
    Job, Link, OWN_ROW, Spot, Style, color_at, float_at, floats_at, particle_and_step, stored_style, styled_spot,
    trail_fade, trail_link,
};

// Particles that were born at even intervals.
struct Brood {
    stream: u32,
    // The number and the age of the oldest.
    first: u32,
    age: f32,
    interval: f32,
}

fn brood_of(job: Job) -> Brood {
    return Brood(job.own.x, job.own.y, bitcast<f32>(job.own.z), bitcast<f32>(job.own.w));
}

fn number_of(job: Job, index: u32) -> u32 {
    return 0xffffffffu;
}

fn style_of(job: Job) -> Style {
    return stored_style(job.style);
}

// The output step of a PCG generator, from Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020).
fn scramble(value: u32) -> u32 {
    let state = value * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// A particle's `number`th random number, from 0 up to 1.
fn random(particle: u32, number: u32) -> f32 {
    return f32(scramble(particle + number * 0x9e3779b9u) >> 8u) / 16777216.0;
}

// The two keys that a fraction of a life lies between, and its place between them.
fn keys_at(life: f32, count: u32) -> vec3f {
    let at = saturate(life) * f32(count - 1u);
    return vec3f(floor(at), ceil(at), fract(at));
}

fn spot_of(job: Job, style: Style, index: u32) -> Spot {
    let at = particle_and_step(style, index);
    let velocity_and_spread = floats_at(job.style + OWN_ROW);
    let gravity = floats_at(job.style + OWN_ROW + 1u).xyz;
    let extent = floats_at(job.style + OWN_ROW + 2u).xyz;
    let lifetimes = floats_at(job.style + OWN_ROW + 3u).xy;
    let seed = geometry(job.style + OWN_ROW + 3u).z;

    let brood = brood_of(job);
    let id = scramble(scramble(scramble(seed) + brood.stream) + brood.first + at.x);
    let age = max(brood.age - f32(at.x) * brood.interval, 0.0);
    let life = age / (lifetimes.x + (lifetimes.y - lifetimes.x) * random(id, 0u));

    let height = 2.0 * random(id, 1u) - 1.0;
    let angle = PI * (2.0 * random(id, 2u) - 1.0);
    let direction = vec3f(sqrt(max(1.0 - height * height, 0.0)) * vec2f(cos(angle), sin(angle)), height);
    let velocity = velocity_and_spread.xyz + direction * velocity_and_spread.w * pow(1.0 - random(id, 3u), 1.0 / 3.0);
    let birthplace = (vec3f(random(id, 4u), random(id, 5u), random(id, 6u)) - 0.5) * extent;
    let fade = trail_fade(style, at.y);
    let time = max(age - (1.0 - fade.a) * style.trail_duration, 0.0);

    var color = fade;
    if style.color_count > 0u {
        let keys = keys_at(life, style.color_count);
        color *= mix(color_at(style.colors, u32(keys.x)), color_at(style.colors, u32(keys.y)), keys.z);
    }
    var size = 1.0;
    if style.size_count > 0u {
        let keys = keys_at(life, style.size_count);
        size = mix(float_at(style.sizes + u32(keys.x)), float_at(style.sizes + u32(keys.y)), keys.z);
    }
    return styled_spot(job, style, birthplace + (velocity + 0.5 * gravity * time) * time, color, size, life < 1.0);
}

fn link_of(job: Job, style: Style, number: u32) -> Link {
    return trail_link(style, number);
}
