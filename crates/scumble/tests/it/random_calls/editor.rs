//! The calls that editors make: in bulk, on parts of assets, on subtrees, and through a history.

use scumble::*;

use super::Sequence;
use super::dice::Dice;

impl Dice {
    pub fn overrides(&mut self, materials: &[MaterialId]) -> Overrides {
        let mut overrides = Overrides::new().tint(self.maybe(0.5, Self::color).unwrap_or(Color::WHITE));
        overrides.material = self.maybe(0.4, |dice| dice.choose(materials));
        (overrides.line_width, overrides.point_size) = (self.maybe(0.3, Self::size), self.maybe(0.3, Self::size));
        overrides
    }

    pub fn visibility(&mut self, nodes: &[NodeId]) -> Visibility {
        let some = |dice: &mut Self| NodeSet::from_iter(dice.up_to(8, |dice| dice.choose(nodes)));
        let mut visibility = Visibility::default();
        visibility.hidden = self.maybe(0.5, some).unwrap_or_default();
        visibility.isolated = self.maybe(0.2, some);
        visibility.ghost = self.maybe(0.5, |dice| {
            let mut ghost = Ghost::new(some(dice).iter().copied()).pickable(dice.chance(0.5));
            ghost.inverted = dice.chance(0.3);
            ghost
        });
        visibility
    }
}

impl Sequence {
    pub(super) fn edit_as_an_editor(&mut self) -> Result<(), SceneError> {
        let Self { dice, scene, handles, history, .. } = self;
        let (node, other) = (dice.choose(&handles.nodes), dice.maybe(0.7, |dice| dice.choose(&handles.nodes)));
        let some = dice.up_to(4, |dice| dice.choose(&handles.nodes));
        match dice.rng.u8(..22) {
            20 | 21 => history.apply(scene, [Edit::ColorMap(node, dice.maybe(0.9, |dice| dice.color_map().into()))])?,
            0 | 1 => scene.set_overrides(node, dice.overrides(&handles.materials))?,
            2 if scene.len() < 300 => handles.nodes.push(scene.clone_subtree(node, other)?),
            3 => {
                let nodes = dice.up_to(3, |dice| dice.node(handles));
                handles.nodes.extend(scene.add_nodes(other, &nodes)?);
            }
            4 => scene.set_tints(&some, &dice.list(some.len(), Dice::color))?,
            5 => scene.set_visibilities(&some, &dice.list(some.len(), |dice| dice.chance(0.7)))?,
            6 => {
                let is_cloud = |&node: &NodeId| matches!(scene.content(node), Ok(Content::Points(_)));
                let cloud = handles.nodes.iter().copied().rfind(is_cloud).unwrap_or(node);
                scene.append_points(cloud, dice.up_to(9, Dice::vec3))?;
            }
            7 => scene.write_vertices(
                dice.choose(&handles.meshes),
                dice.index(3) as usize,
                &MeshVertices::new(dice.up_to(2, Dice::vec3)),
            )?,
            8 => {
                let texel = Texture::rgba8([1, 1], dice.list(4, |dice| dice.rng.u8(..)));
                scene.write_texture(dice.choose(&handles.textures), [dice.index(2), dice.index(2)], &texel)?;
            }
            9 => scene.clear_instances(node)?,
            10 => {
                let new = dice.node(handles);
                handles.nodes.push(history.add(scene, other, new)?);
            }
            11 => _ = history.add_instance(scene, node, dice.instance())?,
            12 => history.apply(scene, [Edit::Instance(node, dice.index(3), None)])?,
            13 | 14 => history.apply(scene, [Edit::Remove(node)])?,
            15 => history.apply(scene, [Edit::Parent(node, other)])?,
            16 => _ = history.redo(scene),
            _ => _ = history.undo(scene),
        }
        Ok(())
    }
}
