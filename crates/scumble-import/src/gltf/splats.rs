//! `KHR_gaussian_splatting`: a primitive whose points are splats, in accessors or as SPZ.

use glam::Vec3;
use scumble_scene::{BlendSpace, Splat};

use super::document::Document;
use super::schema::{Primitive, Splatting};
use crate::error::{Fault, Result, Within, ensure};
use crate::splats::{Decoded, base_color};

const PREFIX: &str = "KHR_gaussian_splatting:";

pub(super) fn decode(document: &Document<'_>, primitive: &Primitive, own: &Splatting) -> Result<Decoded> {
    let kernel = own.kernel.as_deref().unwrap_or("ellipse");
    ensure!(kernel == "ellipse", "its splats have the kernel {kernel:?}, and only \"ellipse\" is drawn");
    let mut decoded = match &own.extensions.spz {
        #[cfg(feature = "spz")]
        Some(stream) => {
            crate::splats::spz::decode(document.view(stream.buffer_view)?.0, document.budget).within(|| "its SPZ")?
        }
        _ => of_accessors(document, primitive)?,
    };
    if own.color_space.as_deref().is_some_and(|space| space.starts_with("lin")) {
        decoded.splats.blend_space = BlendSpace::Linear;
    }
    Ok(decoded)
}

fn of_accessors(document: &Document<'_>, Primitive { attributes, .. }: &Primitive) -> Result<Decoded> {
    let count = document.count(attributes["POSITION"])?;
    // Drafts of the extension had a `_` in place of the prefix, and colours and opacities in `COLOR_0` alone.
    let find =
        |name: &str| [PREFIX, "_", ""].iter().find_map(|prefix| attributes.get(&format!("{prefix}{name}")).copied());
    let read = |name: &str, width: usize| {
        let accessor = find(name).ok_or_else(|| Fault::invalid(format_args!("its splats have no {name}")))?;
        let found = document.count(accessor)?;
        ensure!(found == count, "{name} has {found} elements, but POSITION has {count}");
        document.read_flat::<f32>(accessor, width, None).within(|| name)
    };
    let optional = |name: &str, width: usize| find(name).map(|_| read(name, width)).transpose();
    let (positions, scales, rotations) = (read("POSITION", 3)?, read("SCALE", 3)?, read("ROTATION", 4)?);
    let (learned, opacities) = (optional("SH_DEGREE_0_COEF_0", 3)?, optional("OPACITY", 1)?);
    let (plain, unit) = match find("COLOR_0") {
        _ if learned.is_some() && opacities.is_some() => (Vec::new(), 1.0),
        accessor => (read("COLOR_0", 4)?, accessor.map_or(Ok(1.0), |it| document.missing_scale(it))?),
    };
    let names =
        (1..=4).flat_map(|degree| (0..=2 * degree).map(move |number| format!("SH_DEGREE_{degree}_COEF_{number}")));
    let rest = names.map_while(|name| optional(&name, 3).transpose()).collect::<Result<Vec<_>>>()?;

    let vector = |all: &[f32], first: usize| Vec3::from_slice(&all[first..]);
    // Some drafts held logarithms.
    let are_logarithms = scales.iter().any(|&scale| scale < 0.0);
    let splat = |index: usize| Splat {
        position: vector(&positions, 3 * index),
        scale: if are_logarithms { vector(&scales, 3 * index).exp() } else { vector(&scales, 3 * index) },
        rotation: rotations.as_chunks().0[index],
        color: learned
            .as_ref()
            .map_or_else(|| vector(&plain, 4 * index) * unit, |all| base_color(vector(all, 3 * index))),
        opacity: opacities.as_ref().map_or_else(|| plain[4 * index + 3] * unit, |all| all[index]),
    };
    Decoded::new(document.budget, (count, splat), (rest.len(), |index, number: usize| vector(&rest[number], 3 * index)))
}
