// The shape of points, particles and sprites: a rectangle parallel to the screen.

import constants::{BLENDED, POINTS, SPRITES, TEXTURED};
import package::gpu::math::unpack_half4;
import package::shading::headlight::brightness_facing;
import super::shape::{MARGIN, Record, SHAPE, SHAPE_SOFT, SHAPE_SPHERE, SHAPE_SQUARE, Swath, box_swath};

struct Mark {
    center: vec2f,
    // Half the width and height; 0 if it is not drawn.
    extent: vec2f,
    color: vec2u,
    depth: f32,
    flags: u32,
    slot: u32,
    primitive: u32,
    distance: f32,
    rotation: f32,
    uv_matrix: vec4f,
    uv_offset: vec2f,
}

// The colour pass needs only the first two rows of a plain billboard, which reach it with the quad.
fn pack_mark(mark: Mark) -> Record {
    var record = Record();
    record[0] = bitcast<vec4u>(vec4f(mark.center, mark.extent));
    record[1] = vec4u(mark.color, bitcast<u32>(mark.depth), mark.flags);
    record[2] = vec4u(mark.slot, mark.primitive, bitcast<vec2u>(vec2f(mark.distance, mark.rotation)));
    record[3] = bitcast<vec4u>(mark.uv_matrix);
    record[4] = bitcast<vec4u>(mark.uv_offset.xyxy);
    return record;
}

fn unpack_mark(record: Record) -> Mark {
    let rectangle = bitcast<vec4f>(record[0]);
    let rest = bitcast<vec2f>(record[2].zw);
    return Mark(
        rectangle.xy, rectangle.zw,
        record[1].xy, bitcast<f32>(record[1].z), record[1].w,
        record[2].x, record[2].y, rest.x, rest.y,
        bitcast<vec4f>(record[3]), bitcast<vec2f>(record[4].xy),
    );
}

// Turns a vector counter-clockwise on a screen whose y runs down.
fn turned(v: vec2f, angle: f32) -> vec2f {
    if !SPRITES {
        return v;
    }
    return v * cos(angle) + vec2f(v.y, -v.x) * sin(angle);
}

fn corner_of_mark(mark: Mark, side: vec2f) -> vec3f {
    let extent = mark.extent + select(0.0, MARGIN, mark.extent.x > 0.0);
    return vec3f(mark.center + turned(side * extent, mark.rotation), mark.depth);
}

fn swath_of(mark: Mark, region: vec4f) -> Swath {
    if mark.extent.x == 0.0 {
        return Swath();
    }
    return box_swath(mark.center - mark.extent, mark.center + mark.extent, region);
}

// From -1 to 1 across the rectangle.
fn within(mark: Mark, at: vec2f) -> vec2f {
    return turned(at - mark.center, -mark.rotation) / mark.extent;
}

fn covers(mark: Mark, at: vec2f) -> bool {
    let offset = turned(at - mark.center, -mark.rotation);
    if TEXTURED || (mark.flags & SHAPE) == SHAPE_SQUARE {
        return all(offset >= -mark.extent) && all(offset < mark.extent);
    }
    // A soft edge needs no smoothing: it ends where its alpha does.
    return (BLENDED && (mark.flags & SHAPE) == SHAPE_SOFT) || dot(offset, offset) < mark.extent.x * mark.extent.x;
}

fn depth_at(mark: Mark, at: vec2f) -> f32 {
    return mark.depth;
}

fn distance_at(mark: Mark, at: vec2f) -> f32 {
    return mark.distance;
}

fn core_at(mark: Mark, at: vec2f) -> vec2f {
    return select(at, mark.center, POINTS);
}

fn straight_color(mark: Mark, at: vec2f) -> vec4f {
    var color = unpack_half4(mark.color);
    if !TEXTURED && (mark.flags & SHAPE) == SHAPE_SOFT {
        let offset = within(mark, at);
        let falloff = saturate(1.0 - dot(offset, offset));
        color.a *= falloff * falloff;
    }
    if !TEXTURED && (mark.flags & SHAPE) == SHAPE_SPHERE {
        let offset = within(mark, at);
        color *= vec4f(vec3f(brightness_facing(sqrt(saturate(1.0 - dot(offset, offset))))), 1.0);
    }
    return color;
}
