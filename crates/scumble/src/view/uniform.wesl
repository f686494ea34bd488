// The camera, and the numbers that light the scene. All positions in shaders are relative to the camera's eye, along the
// world's axes.

import package::gpu::math::direction_or;

struct Sections {
    // Each is positive on the side that it removes, and has a unit normal.
    planes: array<vec4f, 6>,
    // The same in normalised device coordinates.
    device_planes: array<vec4f, 6>,
    // With an alpha of 0 for the material's.
    cap_colors: array<vec4f, 6>,
    count: u32,
    // A bit for each that is capped, and for each that is a wall of the corner.
    capped: u32,
    walls: u32,
}

// The picture that a view is a part or a frame of, and its drawing.
struct Picture {
    // Of the view within it.
    corner: vec2f,
    size: vec2f,
    // Of the reduced picture that tiles read.
    reduced: vec2f,
    jitter: vec2f,
    ink: vec4f,
    paper: vec3f,
    scale_factor: f32,
}

struct ShadowedLight {
    first_map: u32,
    map_count: u32,
    first_layer: u32,
    // In texels.
    resolution: f32,
    softness: f32,
    padding_0: u32,
    padding_1: vec2u,
}

struct ShadowMap {
    // From positions relative to its own eye, which is relative to the view's.
    clip_from_relative: mat4x4f,
    eye: vec3f,
    // The width of a texel; in perspective, at a distance of 1.
    texel: f32,
}

struct Shadows {
    lights: array<ShadowedLight, 128>,
    maps: array<ShadowMap, 128>,
}

struct LightClusters {
    // The distance at which the slices start.
    start: f32,
    inverse_unit: f32,
    slices_per_doubling: f32,
    // A bit for each light, in eight rows, for each of 64 columns, then rows, then slices.
    masks: array<vec4u, 1536>,
}

struct Lighting {
    panorama_from_world: mat3x3f,
    // Both scales include the exposure.
    environment_scale: f32,
    light_scale: f32,
    roughest_level: f32,
    tone_mapper: u32,
    light_count: u32,
    exposure: f32,
    // Always 0. FXC unrolls a loop over all of an array if it knows where that starts, which can take it minutes.
    first_light: u32,
}

// Where the views of a batch lie in their atlas, and their shadow maps in theirs.
struct Tiles {
    size: vec2u,
    columns: u32,
    // Of the table of worlds.
    first_row: u32,
    map_side: u32,
    map_columns: u32,
    padding: vec2u,
}

struct View {
    sections: Sections,
    clip_from_relative: mat4x4f,
    eye_high: vec3f,
    orthographic: u32,
    eye_low: vec3f,
    forward: vec3f,
    // Labels pass through what has less alpha.
    alpha_threshold: f32,
    // In pixels.
    size: vec2f,
    // From view-space x and y, over the distance if in perspective, to normalised device coordinates.
    projection_scale: vec2f,
    // From a pixel and 1 to how far that is from the view axis; in perspective, at a distance of 1.
    across: mat3x3f,
    // Depth is x over the distance along the view axis, or times it if the view is orthographic, plus y.
    depth_terms: vec2f,
    @align(16) tiles: Tiles,
    // It is written only for a view that has a drawing or is a tile.
    picture: Picture,
    // The rest is written only for passes that shade, and the last two only in a view that has them.
    lighting: Lighting,
    shadows: Shadows,
    light_clusters: LightClusters,
}

// One view of a batch, which `batch.wesl` loads. Its first fields are those of a `View`.
struct BatchView {
    clip_from_relative: mat4x4f,
    eye_high: vec3f,
    orthographic: u32,
    eye_low: vec3f,
    forward: vec3f,
    alpha_threshold: f32,
    size: vec2f,
    projection_scale: vec2f,
    across: mat3x3f,
    depth_terms: vec2f,
    lighting: Lighting,
    number: u32,
    // In the atlas.
    origin: vec2u,
    lod_error: f32,
    // Of the table of worlds.
    first_light: u32,
}

@if(!BATCHED) @group(0) @binding(0) var<uniform> view: View;
// In a batch, each thread has the view of what it works on.
@if(BATCHED) var<private> view: BatchView;
@if(BATCHED) @group(0) @binding(0) var<uniform> atlas: View;

// Of what is drawn into: the view, or the atlas that holds it.
fn target_size() -> vec2u {
    @if(BATCHED) return vec2u(atlas.size);
    @else return vec2u(view.size);
}

// Where the view lies in that.
fn view_origin() -> vec2u {
    @if(BATCHED) return view.origin;
    @else return vec2u(0u);
}

fn to_clip(position: vec3f) -> vec4f {
    return view.clip_from_relative * vec4f(position, 1.0);
}

// From pixels to normalised device coordinates.
fn to_device(pixel: vec2f) -> vec2f {
    return (pixel / view.size - 0.5) * vec2f(2.0, -2.0);
}

// From clip space to pixels.
fn on_view(clip: vec4f) -> vec2f {
    return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size;
}

// From a tile's pixels to those of the reduced picture.
fn in_reduced(pixel: vec2f) -> vec2f {
    return (pixel + view.picture.corner + view.picture.jitter) * view.picture.reduced / view.picture.size;
}

// The unit vector from a position towards the camera.
fn to_camera(position: vec3f) -> vec3f {
    return select(direction_or(-position, -view.forward), -view.forward, view.orthographic != 0u);
}

// The same value, which a compiler must work out as it is written. Metal's fast math would otherwise be free to add the high and the
// low parts of a position first, and so lose the low ones.
fn kept_apart(value: vec3f) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(value) | vec3u(view.orthographic >> 1u));
}

// A position that is split into a high and a low part, relative to the eye.
fn from_eye(high: vec3f, low: vec3f) -> vec3f {
    // Near the eye the high parts cancel exactly, which leaves the low ones all of their precision.
    return kept_apart(high - view.eye_high) + kept_apart(low - view.eye_low);
}
