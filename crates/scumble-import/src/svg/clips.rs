//! A `clipPath` as clips to nest. Its children are united, and a clip of its own intersects the result.

use glam::DAffine2;
use scumble_scene::Clip;

use super::style;

/// The clips that together do what one `clip-path` does, in the coordinates of what it applies to. There are none for a
/// clip path with a clip on one of several parts, which takes a mask.
pub(super) fn of(first: &usvg::ClipPath) -> Option<Vec<Clip>> {
    let (mut clips, mut waiting) = (Vec::new(), vec![(first, DAffine2::IDENTITY)]);
    while let Some((clip, user_space)) = waiting.pop() {
        waiting.extend(clip.clip_path().map(|outer| (outer, user_space)));
        let mut paths = Vec::new();
        // Each with whether it is all that the clip holds.
        let mut groups = vec![(clip.root(), user_space * style::affine(clip.transform()), true)];
        while let Some((group, transform, alone)) = groups.pop() {
            match group.clip_path() {
                Some(inner) if alone => waiting.push((inner, transform)),
                Some(_) => return None,
                None => {}
            }
            let alone = alone && group.children().len() == 1;
            for child in group.children() {
                let inner = match child {
                    usvg::Node::Group(inner) => inner,
                    usvg::Node::Text(text) => text.flattened(),
                    usvg::Node::Path(path) if path.is_visible() => {
                        paths.push((style::path(path).transformed(transform), style::rule(path)));
                        continue;
                    }
                    _ => continue,
                };
                groups.push((inner, transform * style::affine(inner.transform()), alone));
            }
        }
        clips.push(Clip::union(paths));
    }
    Some(clips)
}
