//! A skinned mesh is placed and wound by its joints alone.

use scumble::glam::{Mat4, Quat, Vec3};
use scumble::*;

use crate::support::*;

/// A one-sided quad that follows the second of two joints, above a floor that it shades.
struct Rig {
    scene: Scene,
    parent: NodeId,
    wearer: NodeId,
    joint: NodeId,
}

impl Rig {
    fn new() -> Self {
        let mut scene = crate::shadows::floor_at([0.0, 0.0, -1.0].into());
        scene.add(crate::shadows::sun()).unwrap();
        let unused = scene.add(Node::empty().scaled([-1.0, 1.0, 1.0])).unwrap();
        let joint = scene.add(Node::empty().rotated(Quat::from_rotation_z(0.3))).unwrap();
        let quad = Mesh::quad().with_joints([[1, 0, 0, 0]; 4], [[1.0, 0.0, 0.0, 0.0]; 4]);
        let skin = Skin::new([unused, joint].map(|joint| (joint, Mat4::IDENTITY)));
        let wearer = node(&mut scene, quad, Material::new(Color::RED)).skin(skin);
        let parent = scene.add(Node::empty()).unwrap();
        Self { wearer: scene.add_child(parent, wearer).unwrap(), scene, parent, joint }
    }

    /// The same picture with no skin: a plain quad at the joint.
    fn twin(&self) -> Scene {
        let mut twin = self.scene.clone();
        twin.remove(self.parent).unwrap();
        let quad = node(&mut twin, Mesh::quad(), Material::new(Color::RED));
        twin.add_child(self.joint, quad).unwrap();
        twin
    }

    #[track_caller]
    fn assert_shown(&self, renderer: &mut Headless) {
        let view = flat_view(4.0);
        let kept = renderer.render_linear(&self.scene, &view).unwrap();
        assert!(centre(&kept)[0] > 0.5 && centre(&kept)[1] < 0.1 && pixel_at(&kept, &view, [1.0, 0.0, -1.0])[0] < 0.01);
        assert_same(&kept, &renderer.render_linear(&self.scene.clone(), &view).unwrap());
        assert!(differing(&kept, &renderer.render_linear(&self.twin(), &view).unwrap(), 0.02) < 4);
        assert_eq!(renderer.pick(&self.scene, &view, [32, 32]).unwrap().unwrap().node, self.wearer);
        // Half of cos 0.3 + sin 0.3.
        assert!((self.scene.subtree_bounds(self.wearer).unwrap().max.x - 0.625_428).abs() < 1e-5);
    }
}

#[test]
fn the_transform_of_a_skinned_node_or_its_parent_changes_nothing() {
    let scales = [[0.0; 3], [1.0, 0.0, 1.0], [-1.0, 1.0, 1.0], [1e-30; 3], [f32::NAN; 3], [f32::INFINITY; 3]];
    let mut transforms = scales.map(|scale| Transform::IDENTITY.with_scale(scale)).to_vec();
    transforms.extend([Transform::from_translation([1e12, 0.0, 0.0]), Transform::IDENTITY]);
    for mut renderer in both_draw_paths() {
        let mut rig = Rig::new();
        for node in [rig.wearer, rig.parent] {
            for &transform in &transforms {
                rig.scene.set_transform(node, transform).unwrap();
                rig.assert_shown(&mut renderer);
            }
        }
    }
}

#[test]
fn a_joint_that_grows_from_nothing_or_comes_to_mirror_keeps_the_front_in_front() {
    let (mut renderer, mut rig) = (headless(), Rig::new());
    rig.scene.set_transform(rig.parent, Transform::IDENTITY.with_scale([-1.0, 1.0, 1.0])).unwrap();
    for scale in [[0.0; 3], [1.0; 3], [0.0; 3], [-1.0, 1.0, 1.0], [-1.0, 0.0, 1.0], [-1.0, 1.0, 1.0], [1.0; 3]] {
        rig.scene.update_transform(rig.joint, |transform| transform.scale = scale.into()).unwrap();
        if Vec3::from(scale).element_product() == 0.0 {
            assert_ne!(renderer.pick(&rig.scene, &flat_view(4.0), [32, 32]).unwrap().unwrap().node, rig.wearer);
        } else {
            rig.assert_shown(&mut renderer);
        }
    }
}

#[test]
fn a_part_without_joints_stays_with_the_node_while_the_others_follow_theirs() {
    let (mut renderer, mut scene) = (headless(), Scene::new());
    let material = scene.add_material(Material::unlit(Color::WHITE)).unwrap();
    let meshes = [Mesh::quad(), Mesh::quad().with_joints([[0; 4]; 4], [[1.0, 0.0, 0.0, 0.0]; 4])];
    let parts = meshes.map(|mesh| Part { mesh: scene.add_mesh(mesh).unwrap(), material });
    let joint = scene.add(Node::empty()).unwrap();
    let node = Node::parts(parts).skin(Skin::new([(joint, Mat4::IDENTITY)]));
    scene.add(node.at([-1.0, 0.0, 0.0]).scaled([-1.0, 1.0, 1.0])).unwrap();
    let view = flat_view(4.0);
    for y in [-1.0, 1.0] {
        scene.set_transform(joint, Transform::from_translation([1.0, y, 0.0])).unwrap();
        let image = renderer.render_linear(&scene, &view).unwrap();
        assert_eq!(covered(&image), 2 * 16 * 16);
        assert_eq!([[-1.0, 0.0, 0.0], [1.0, y, 0.0]].map(|point| pixel_at(&image, &view, point)[0]), [1.0; 2]);
    }
}
