//! A compositor on the CPU, in double precision, that shares no code with the renderer. It lists all that a ray meets and sorts that.
//! Splats follow the paper of Kerbl and others with its conics, and volumes are cut into slabs of a twentieth of a voxel.

use std::f64::consts::PI;

use scumble::glam::{DAffine3, DMat2, DMat3, DQuat, DVec2, DVec3, DVec4, Vec4};
use scumble::*;

/// A node as both renderers are given it.
#[derive(Clone)]
pub struct Thing {
    pub shape: Shape,
    pub transform: Transform,
    pub tint: Color,
}

#[derive(Clone)]
pub enum Shape {
    /// An unlit unit quad, in the colour of its tint.
    Pane,
    Splats(Splats),
    /// An unlit composite with a range and opacities of its own.
    Volume(Volume),
}

impl Thing {
    pub fn new(shape: Shape, transform: Transform) -> Self {
        Self { shape, transform, tint: Color::WHITE }
    }

    pub fn pane(tint: Color, transform: Transform) -> Self {
        Self { shape: Shape::Pane, transform, tint }
    }

    fn matrix(&self) -> DAffine3 {
        let Transform { scale, rotation, translation, .. } = self.transform;
        DAffine3::from_scale_rotation_translation(scale.as_dvec3(), rotation.as_dquat(), translation)
    }
}

pub fn scene_with(things: &[Thing]) -> (Scene, Vec<NodeId>) {
    let mut scene = Scene::new();
    let add = |thing: &Thing| {
        let node = match &thing.shape {
            Shape::Pane => {
                crate::support::node(&mut scene, Mesh::quad(), Material::unlit(thing.tint).double_sided(true))
            }
            Shape::Splats(splats) => Node::splats(splats.clone()).tint(thing.tint),
            Shape::Volume(volume) => Node::volume(volume.clone()).tint(thing.tint),
        };
        scene.add(node.transform(thing.transform)).unwrap()
    };
    let nodes = things.iter().map(add).collect();
    (scene, nodes)
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub depth: f64,
    /// With straight alpha.
    pub color: DVec4,
    is_encoded: bool,
    /// The thing, and which of its splats.
    pub source: (usize, usize),
}

struct Projected {
    layer: Layer,
    center: DVec2,
    conic: DMat2,
}

fn decoded(color: DVec3) -> DVec3 {
    color.map(|it| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) })
}

fn encoded(color: DVec3) -> DVec3 {
    color.map(|it| if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 })
}

fn wide(color: Color) -> DVec4 {
    Vec4::from(color.to_array()).as_dvec4()
}

/// The alpha of a medium's next layer, such that all its layers so far let through `clear`, faded by its tint.
fn faded(tint: Color, clear: &mut f64, alpha: f64) -> f64 {
    let fade = f64::from(tint.a);
    let before = 1.0 - fade + fade * *clear;
    *clear *= 1.0 - alpha;
    1.0 - (1.0 - fade + fade * *clear) / before.max(1e-300)
}

/// A real spherical harmonic with the Condon-Shortley phase, from the recurrence of Legendre's functions.
fn harmonic(degree: i32, order: i32, way: DVec3) -> f64 {
    let (m, factorial) = (order.abs(), |n: i32| (1..=n).map(f64::from).product::<f64>());
    let first = (1..=m).map(|i| -f64::from(2 * i - 1) * way.truncate().length()).product::<f64>();
    let next = |(before, last): (f64, f64), l: i32| {
        (last, (f64::from(2 * l - 1) * way.z * last - f64::from(l + m - 1) * before) / f64::from(l - m))
    };
    let (_, legendre) = (m + 1..=degree).fold((0.0, first), next);
    let scale = (f64::from(2 * degree + 1) / (4.0 * PI) * factorial(degree - m) / factorial(degree + m)).sqrt();
    let (sin, cos) = (f64::from(m) * way.y.atan2(way.x)).sin_cos();
    scale * legendre * if order == 0 { 1.0 } else { 2f64.sqrt() * if order > 0 { cos } else { sin } }
}

pub struct Compositor<'a> {
    things: &'a [Thing],
    view: &'a View,
    splats: Vec<Projected>,
}

impl<'a> Compositor<'a> {
    pub fn new(things: &'a [Thing], view: &'a View) -> Self {
        let mut this = Self { things, view, splats: Vec::new() };
        for (number, thing) in things.iter().enumerate() {
            if let Shape::Splats(splats) = &thing.shape {
                let all = Vec::from_iter((0..splats.len()).filter_map(|index| this.project(splats, (number, index))));
                this.splats.extend(all);
            }
        }
        this
    }

    fn is_cut(&self, point: DVec3) -> bool {
        self.view.sections.iter().any(|section| (point - section.point).dot(section.normal) > 0.0)
    }

    fn project(&self, splats: &Splats, source: (usize, usize)) -> Option<Projected> {
        let (thing, splat, View { camera, size, .. }) = (&self.things[source.0], splats.splats()[source.1], self.view);
        let (matrix, sides) = (thing.matrix(), DVec2::from(size.map(f64::from)));
        let position = matrix.transform_point3(splat.position.as_dvec3());
        let (center, depth) = camera.project(position, *size).filter(|_| !self.is_cut(position))?;

        // The Jacobian, by differences, no farther out than 1.3 times the field.
        let limited = camera.unproject(center.clamp(-0.15 * sides, 1.15 * sides), depth, *size);
        let on_screen = |offset: DVec3| camera.project(limited + offset, *size).unwrap().0;
        let rotation = DQuat::from_array(splat.rotation.map(f64::from)).normalize();
        let axes = matrix.matrix3 * DMat3::from_quat(rotation) * DMat3::from_diagonal(splat.scale.as_dvec3());
        let reach = [0, 1, 2].map(|i| (on_screen(1e-3 * axes.col(i)) - on_screen(-1e-3 * axes.col(i))) / 2e-3);
        let sharp: DMat2 = reach.iter().map(|it| DMat2::from_cols(it * it.x, it * it.y)).sum();
        let covariance = sharp + DMat2::IDENTITY * 0.3;
        let thinning = if splats.antialiased { (sharp.determinant() / covariance.determinant()).sqrt() } else { 1.0 };

        let looking = if camera.projection.is_orthographic() { camera.forward() } else { position - camera.position };
        let (way, degree) = ((matrix.matrix3.inverse() * looking).normalize(), splats.degree() as i32);
        let weights = (1..=degree).flat_map(|l| (-l..=l).map(move |m| harmonic(l, m, way)));
        let own = &splats.harmonics()[source.1 * Splats::HARMONICS[splats.degree()]..];
        let color = splat.color.as_dvec3() + weights.zip(own).map(|(weight, it)| weight * it.as_dvec3()).sum::<DVec3>();
        let (color, tint, is_encoded) =
            (color.max(DVec3::ZERO), wide(thing.tint), splats.blend_space == BlendSpace::Srgb);
        let color = if is_encoded { encoded(decoded(color) * tint.truncate()) } else { color * tint.truncate() };
        let color = color.extend(f64::from(splat.opacity) * thinning);
        Some(Projected { layer: Layer { depth, color, is_encoded, source }, center, conic: covariance.inverse() })
    }

    /// The point at depth 0, and the step to depth 1.
    fn ray(&self, pixel: DVec2) -> (DVec3, DVec3) {
        let [near, far] = [1.0, 2.0].map(|depth| self.view.camera.unproject(pixel, depth, self.view.size));
        (2.0 * near - far, far - near)
    }

    fn slabs(&self, number: usize, volume: &Volume, pixel: DVec2, layers: &mut Vec<Layer>) {
        let (thing, (start, way)) = (&self.things[number], self.ray(pixel));
        let (placed, size) =
            (thing.matrix() * volume.voxels.get_placement(), DVec3::from(volume.voxels.size().map(f64::from)));
        let diagonal = DVec3::from([0, 1, 2].map(|i| placed.matrix3.col(i).length() * size[i])).length();
        let (inverse, map, curve) =
            (placed.inverse(), volume.color_map.as_ref().unwrap(), volume.opacity.as_ref().unwrap());
        let (first, along) = (inverse.transform_point3(start), inverse.transform_vector3(way));
        let faces = [(-0.5 - first) / along, (size - 0.5 - first) / along];
        let near = self.view.camera.projection.near.map_or(0.0, f64::from);
        let (from, to) = (faces[0].min(faces[1]).max_element().max(near), faces[0].max(faces[1]).min_element());
        let count = ((to - from) * along.length() * 20.0).ceil().max(0.0);
        let mut clear = 1.0;
        for depth in (0..count as u32).map(|i| from + (to - from) * (f64::from(i) + 0.5) / count) {
            let at = first + along * depth;
            let corner = |i: u32| {
                let voxel = at.floor() + DVec3::from([i & 1, i >> 1 & 1, i >> 2].map(f64::from));
                let value = volume.voxels.get(voxel.clamp(DVec3::ZERO, size - 1.0).as_uvec3().into()).unwrap();
                value * (1.0 - (voxel - at).abs()).element_product()
            };
            let (value, [low, high]) = ((0..8).map(corner).sum::<f64>(), map.range.unwrap());
            let place = (((value - low) / (high - low)) as f32).clamp(0.0, 1.0);
            let [[x0, y0], [x1, y1]] = *curve.array_windows().find(|[_, [end, _]]| *end >= place).unwrap();
            let opacity = f64::from(y0 + (y1 - y0) * (place - x0) / (x1 - x0));
            let hundredths = (to - from) / count * way.length() / diagonal * 100.0;
            if opacity > 0.0 && !self.is_cut(start + way * depth) {
                let alpha = faded(thing.tint, &mut clear, 1.0 - (1.0 - opacity).powf(hundredths));
                let color = (wide(map.color_of(value)) * wide(thing.tint)).with_w(alpha);
                layers.push(Layer { depth, color, is_encoded: false, source: (number, 0) });
            }
        }
    }

    /// What a sample meets, from near to far. Media are met at the centre of its pixel.
    pub fn layers(&self, centre: DVec2, offset: DVec2) -> Vec<Layer> {
        let mut layers = Vec::new();
        for Projected { layer, center, conic } in &self.splats {
            let apart = centre - center;
            let alpha = (layer.color.w * (-0.5 * apart.dot(*conic * apart)).exp()).min(0.99);
            layers.extend((alpha >= 1.0 / 255.0).then_some(Layer { color: layer.color.with_w(alpha), ..*layer }));
        }
        layers.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        let mut clears = vec![1.0; self.things.len()];
        for Layer { color, source: (number, _), .. } in &mut layers {
            color.w = faded(self.things[*number].tint, &mut clears[*number], color.w);
        }
        let (start, way) = self.ray(centre + offset);
        for (number, thing) in self.things.iter().enumerate() {
            if let Shape::Volume(volume) = &thing.shape {
                self.slabs(number, volume, centre, &mut layers);
            } else if let Shape::Pane = thing.shape {
                let inverse = thing.matrix().inverse();
                let (first, along) = (inverse.transform_point3(start), inverse.transform_vector3(way));
                let depth = -first.z / along.z;
                if (first + along * depth).abs().max_element() <= 0.5
                    && depth > 0.0
                    && !self.is_cut(start + way * depth)
                {
                    layers.push(Layer { depth, color: wide(thing.tint), is_encoded: false, source: (number, 0) });
                }
            }
        }
        layers.sort_by(|a, b| a.depth.total_cmp(&b.depth).then(b.source.0.cmp(&a.source.0)));
        layers
    }

    /// Over the view's background, which is opaque.
    fn color(&self, layers: &[Layer]) -> DVec3 {
        let over = |behind: DVec4, color: DVec4| color.with_w(1.0) * color.w + behind * (1.0 - color.w);
        let mut sum = wide(self.view.background);
        for (count, run) in layers.chunk_by(|a, b| a.is_encoded && b.is_encoded).rev().enumerate() {
            let onto = |behind: DVec4| run.iter().rev().map(|layer| layer.color).fold(behind, over);
            sum = match (run[0].is_encoded, count) {
                (false, _) => onto(sum),
                // With nothing between, the background is what they were trained against.
                (true, 0) => decoded(onto(encoded(sum.truncate()).extend(1.0)).truncate()).extend(1.0),
                (true, _) => {
                    let own = onto(DVec4::ZERO);
                    over(sum, decoded(own.truncate() / own.w).extend(own.w))
                }
            };
        }
        sum.truncate()
    }

    pub fn picture(&self) -> LinearImage {
        let [width, height] = self.view.size;
        let offsets: &[[f64; 2]] = match self.view.msaa {
            Msaa::Off => &[[0.0; 2]],
            _ => &[[-0.125, -0.375], [0.375, -0.125], [-0.375, 0.125], [0.125, 0.375]],
        };
        let pixel = |index: u32| {
            let centre = DVec2::new((index % width).into(), (index / width).into()) + 0.5;
            let sample = |offset: &[f64; 2]| self.color(&self.layers(centre, DVec2::from(*offset)));
            (offsets.iter().map(sample).sum::<DVec3>() / offsets.len() as f64).as_vec3().extend(1.0).to_array()
        };
        LinearImage::from_pixels(self.view.size, (0..width * height).map(pixel).collect()).unwrap()
    }
}
