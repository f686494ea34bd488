//! Edits to the nodes of the cubes.

use scumble::glam::{DVec3, Vec3};
use scumble::{Color, Content, Ghost, Light, MaterialId, Mesh, Node, NodeId, Overrides, Part, Scene, Shadow, View};

use super::{Cases, Options};
use crate::Result;
use crate::bench::frames::peak_rss_mib;
use crate::bench::random::Random;

/// Makes edits that leave the scene about as it was, however many there are.
struct Editor {
    /// None of them ever has children.
    cubes: Vec<NodeId>,
    /// Empty, and each in another part of the traversal.
    groups: Vec<NodeId>,
    materials: Vec<MaterialId>,
    random: Random,
}

type Edit = fn(&mut Editor, &mut Scene, &mut View) -> Result;

/// The edits that are mixed come first.
const EDITS: [(&str, Edit); 13] = [
    ("hide_or_show", |editor, scene, _| Ok(scene.update_properties(editor.any(), |it| it.visible ^= true)?)),
    ("remove_and_add", |editor, scene, _| {
        let place = editor.random.below(editor.cubes.len());
        let node = scene.node(editor.cubes[place])?;
        scene.remove(editor.cubes[place])?;
        editor.cubes[place] = scene.add_child(editor.group(), node)?;
        Ok(())
    }),
    ("reparent", |editor, scene, _| Ok(scene.set_parent(editor.any(), Some(editor.group()))?)),
    ("mirror", |editor, scene, _| Ok(scene.update_transform(editor.any(), |it| it.scale.x = -it.scale.x)?)),
    ("material", |editor, scene, _| Ok(scene.set_material(editor.any(), editor.material())?)),
    ("layers", |editor, scene, _| {
        Ok(scene.update_properties(editor.any(), |it| it.layers = Some(it.layers.unwrap_or(1) ^ 2))?)
    }),
    ("labels", |editor, scene, _| {
        let label = editor.random.below(1000) as u32;
        Ok(scene.update_properties(editor.any(), |it| it.instance_label = Some(label))?)
    }),
    ("move", Editor::nudge),
    ("new_mesh", |editor, scene, _| {
        let mut mesh = Mesh::cube();
        mesh.positions.iter_mut().for_each(|position| *position *= Vec3::splat(0.5));
        let part = Part { mesh: scene.add_mesh(mesh)?, material: editor.material() };
        Ok(scene.set_content(editor.any(), part)?)
    }),
    ("override", |editor, scene, _| {
        Ok(scene.set_overrides(editor.any(), Overrides::new().material(editor.material()))?)
    }),
    ("hide_in_view", |editor, _, view| {
        view.visibility.hidden = [editor.any()].into_iter().collect();
        Ok(())
    }),
    ("ghost", |editor, scene, _| Ok(scene.set_tint(editor.any(), Color::WHITE.with_alpha(0.5))?)),
    ("ghost_in_view", |editor, _, view| {
        view.visibility.ghost = Some(Ghost::new([editor.any()]));
        Ok(())
    }),
];
const MIXED: usize = 8;
const OTHERS: [&str; 4] = ["mixed_1000", "subtree_of_a_tenth", "move_under_shadows", "soak"];

impl Editor {
    fn new(options: &Options, count: usize) -> Result<(Scene, Self)> {
        let (mut scene, _) = options.cubes.scene(count, 0.0, 0.0)?;
        let cubes: Vec<NodeId> =
            scene.nodes().filter(|&node| matches!(scene.content(node), Ok(Content::Mesh(_)))).collect();
        let parents: Vec<NodeId> = cubes.iter().copied().step_by(count.div_ceil(16).max(2)).collect();
        let groups = parents.iter().map(|&parent| {
            let back = scene.transform(parent)?.to_affine().inverse();
            scene.add_child(parent, Node::empty().transform(back))
        });
        let groups = groups.collect::<Result<_, _>>()?;
        let cubes = Vec::from_iter(cubes.into_iter().filter(|cube| !parents.contains(cube)));
        if cubes.is_empty() {
            return Err("the edits need at least two cubes".into());
        }
        let materials = scene.materials().filter(|(_, material)| material.color.a == 1.0).map(|(id, _)| id).collect();
        Ok((scene, Self { cubes, groups, materials, random: Random(3) }))
    }

    fn any(&mut self) -> NodeId {
        self.cubes[self.random.below(self.cubes.len())]
    }

    fn group(&mut self) -> NodeId {
        self.groups[self.random.below(self.groups.len())]
    }

    fn material(&mut self) -> MaterialId {
        self.materials[self.random.below(self.materials.len())]
    }

    fn nudge(&mut self, scene: &mut Scene, _: &mut View) -> Result {
        let step: DVec3 = self.random.vector(-0.1, 0.1).into();
        Ok(scene.update_transform(self.any(), |it| it.translation += step)?)
    }

    fn mix(&mut self, scene: &mut Scene, view: &mut View, count: usize) -> Result {
        (0..count).try_for_each(|_| EDITS[self.random.below(MIXED)].1(self, scene, view))
    }
}

pub(super) fn run(cases: &mut Cases<'_>, options: &Options, count: usize) -> Result {
    if !EDITS.iter().map(|(name, _)| *name).chain(OTHERS).any(|name| cases.wants(name)) {
        return Ok(());
    }
    let (view, frames) = (options.cubes.view(), cases.run.frames);
    let (plain, mut editor) = Editor::new(options, count)?;
    let cubes = editor.cubes.clone();
    // The still frame is that of the scene as the edits leave it, with its mirrored or blended nodes.
    let mut compare = |cases: &mut Cases<'_>,
                       name: &str,
                       frames,
                       edit: &mut dyn FnMut(&mut Editor, &mut Scene, &mut View, u32) -> Result| {
        if !cases.wants(name) {
            return Ok(());
        }
        let (mut scene, mut last) = (plain.clone(), view.clone());
        editor.cubes.clone_from(&cubes);
        let timed = cases.time(frames, &mut scene, &view, |scene, view, tick| {
            edit(&mut editor, scene, view, tick).map(|()| last.visibility.clone_from(&view.visibility))
        })?;
        let still = cases.still(&mut scene, &last)?;
        cases.add(name, timed, &still)
    };

    // First, while the process's peak of memory is its own.
    let mut peaks = [None; 2];
    compare(cases, "soak", options.soak, &mut |editor, scene, view, tick| {
        peaks[usize::from(tick as usize > options.soak / 10)] = peak_rss_mib();
        editor.mix(scene, view, 1)
    })?;
    if let [Some(early), Some(late)] = peaks {
        cases.report.cases.insert("soak_growth_mib".into(), (late - early).into());
    }
    for (name, edit) in EDITS {
        compare(cases, name, frames, &mut |editor, scene, view, _| edit(editor, scene, view))?;
    }
    compare(cases, "mixed_1000", frames, &mut |editor, scene, view, _| editor.mix(scene, view, 1000))?;
    compare(cases, "subtree_of_a_tenth", frames, &mut |editor, scene, _, tick| {
        let (group, first) = (editor.groups[editor.groups.len() / 2], editor.cubes.len() / 2);
        if tick == 1 {
            editor.cubes[first..].iter().take(count / 10).try_for_each(|&cube| scene.set_parent(cube, Some(group)))?;
        }
        Ok(scene.update_properties(group, |it| it.visible ^= true)?)
    })?;
    compare(cases, "move_under_shadows", frames, &mut |editor, scene, view, tick| {
        if tick == 1 {
            scene.add(Node::light(Light::directional(1.0).shadow(Shadow::new())).looking_at([0.5, -0.7, -1.0]))?;
        }
        editor.nudge(scene, view)
    })
}
