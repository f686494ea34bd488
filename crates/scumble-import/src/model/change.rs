//! What a scene file changes about a node of a file that it names.

use scumble_scene::{Content, Effects, Node};

pub(crate) struct Change {
    /// Its place among the targets of its holder.
    pub number: usize,
    /// The scene file's names for the values that it sets.
    pub keys: Vec<String>,
    /// Those within its points, splats or volume. Without positions or values, these take what the node has.
    pub content_keys: Vec<String>,
    pub removes: bool,
}

impl Change {
    /// The keys that can be listed to take a value away.
    pub const RESETTABLE: [&str; 17] = [
        "name",
        "content",
        "skin",
        "instances",
        "painter",
        "clip",
        "glow",
        "halo",
        "outline",
        "selection",
        "layers",
        "render_layer",
        "order",
        "sort_bias",
        "flags",
        "instance_label",
        "class_label",
    ];

    /// Gives a node the values that this sets, from `given`. Skins and edges are set with all others.
    pub fn apply(&self, given: &Node, mut node: Node) -> Node {
        let effects_of = |node: &Node| node.effects.as_deref().copied().unwrap_or_default();
        let (mut effects, given_effects): (Effects, Effects) = (effects_of(&node), effects_of(given));
        for key in &self.keys {
            macro_rules! copy {
                ($($from:expr => $to:expr; [$($field:ident),*])*) => {
                    $($(if key == stringify!($field) {
                        $to.$field.clone_from(&$from.$field);
                    })*)*
                };
            }
            copy! {
                given => node; [name, tint, overrides, payload, morph_weights, instances, painter, clip, metadata]
                given.transform => node.transform; [translation, rotation, scale, shear]
                given.properties => node.properties; [visible, enabled, pickable, sectioned, layers, render_layer, order]
                given.properties => node.properties; [sort_bias, flags, instance_label, class_label]
                given_effects => effects; [glow, halo, outline, when_hidden, selection]
            }
            match key.as_str() {
                "matrix" => node.transform = given.transform,
                "look_at" => node.transform.rotation = given.transform.rotation,
                "content" => node.content = Content::Empty,
                _ => {}
            }
        }
        let lacks = |key: &str| !self.content_keys.iter().any(|own| own == key);
        node.content = match (given.content.clone(), node.content) {
            (Content::Empty, own) => own,
            (Content::Points(mut points), Content::Points(own)) if lacks("positions") => {
                points.vertices = own.vertices;
                Content::Points(points)
            }
            (Content::Splats(new), Content::Splats(own)) if lacks("positions") => {
                own.blend_space(new.blend_space).antialiased(new.antialiased).into()
            }
            (Content::Volume(mut volume), Content::Volume(own)) if lacks("values") => {
                volume.mode = if lacks("mode") { own.mode } else { volume.mode };
                volume.voxels = own.voxels;
                Content::Volume(volume)
            }
            (content, _) => content,
        };
        node.skin = None;
        node.effects(effects)
    }
}
