//! The scene of `scumble bench cubes`.

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{NoAutoAabb, NoCpuCulling},
    },
    prelude::*,
};

use crate::{args::Args, stage::Tick};

/// SplitMix64.
struct Rng(u64);

impl Rng {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }
    fn unit(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }
    fn vec3(&mut self, low: f32, high: f32) -> Vec3 {
        vec3(self.unit(), self.unit(), self.unit()) * (high - low) + low
    }
    fn below(&mut self, n: usize) -> usize {
        (self.next() % n as u64) as usize
    }
}

#[derive(Component)]
pub struct Mover {
    base: Vec3,
    swing: Vec3,
}

/// The objects that are still to be hidden, the next last.
#[derive(Resource, Default)]
pub struct ToHide(Vec<Entity>);

pub fn hide(tick: Res<Tick>, mut to_hide: ResMut<ToHide>, mut visibilities: Query<&mut Visibility>) {
    if let Some(entity) = to_hide.0.pop_if(|_| tick.0 > 0) {
        *visibilities.get_mut(entity).expect("a mesh has a visibility") = Visibility::Hidden;
    }
}

pub fn animate(tick: Res<Tick>, mut movers: Query<(&mut Transform, &Mover)>) {
    if tick.0 == 0 {
        return;
    }
    // Kept cheap (no trigonometry per entity), so that Bevy is measured and not the harness.
    let t = tick.0 as f32 * 0.05;
    let (amount, rotation) = (t.sin(), Quat::from_rotation_y(t));
    movers.par_iter_mut().for_each(|(mut transform, mover)| {
        *transform = Transform { translation: mover.base + mover.swing * amount, rotation, scale: Vec3::ONE };
    });
}

/// Returns how many instances move and how many are transparent.
pub fn spawn(world: &mut World, args: &Args) -> (usize, usize) {
    let mut rng = Rng(args.seed);
    let sizes: Vec<_> = (0..args.meshes).map(|_| rng.vec3(0.4, 0.6) * args.scale).collect();
    let meshes: Vec<_> =
        sizes.iter().map(|&size| world.resource_mut::<Assets<Mesh>>().add(Cuboid::from_size(size))).collect();
    let mut palette = |alpha: f32, alpha_mode: AlphaMode| -> Vec<_> {
        (0..args.materials)
            .map(|i| {
                let base_color = Color::hsla(360.0 * i as f32 / args.materials as f32, 0.7, 0.6, alpha);
                let material = StandardMaterial { base_color, alpha_mode, unlit: args.unlit, ..default() };
                world.resource_mut::<Assets<StandardMaterial>>().add(material)
            })
            .collect()
    };
    let opaque = palette(1.0, AlphaMode::Opaque);
    let blend = if args.transparent > 0.0 { palette(0.5, AlphaMode::Blend) } else { Vec::new() };

    let (mut moving, mut transparent, mut to_hide) = (0, 0, Vec::new());
    for _ in 0..args.count {
        // The same draws whatever the fractions, so that positions depend on the seed alone.
        let (base, swing) = (rng.vec3(-100.0, 100.0), rng.vec3(-1.0, 1.0));
        let (mesh, material) = (rng.below(args.meshes), rng.below(args.materials));
        let (moves, blends) = (rng.unit() < args.moving, rng.unit() < args.transparent);
        moving += moves as usize;
        transparent += blends as usize;
        let common = (
            Mesh3d(meshes[mesh].clone()),
            MeshMaterial3d(if blends { &blend } else { &opaque }[material].clone()),
            Transform::from_translation(base),
            // Spares Bevy a scan of every entity each frame for bounds to recompute.
            Aabb::from_min_max(sizes[mesh] * -0.5, sizes[mesh] * 0.5),
            NoAutoAabb,
        );
        // One spawn each: a later insert would move the entity between archetypes.
        let entity = match (moves, args.no_cpu_culling) {
            (false, false) => world.spawn(common),
            (false, true) => world.spawn((common, NoCpuCulling)),
            (true, false) => world.spawn((common, Mover { base, swing })),
            (true, true) => world.spawn((common, Mover { base, swing }, NoCpuCulling)),
        };
        to_hide.extend(args.hide.then(|| entity.id()));
    }
    to_hide.reverse();
    world.insert_resource(ToHide(to_hide));
    (moving, transparent)
}
