//! Where a primitive's vertices come from: its accessors, or a Draco stream that stands in for them.

use bytemuck::Pod;
use glam::Vec3;

use super::accessor::Value;
use super::document::Document;
use super::schema::{Attributes, Int};
#[cfg(feature = "draco")]
use crate::codecs::draco;
use crate::error::{Result, Within, ensure};

/// Reads attributes that all have `count` elements.
pub(super) struct Vertices<'a, 'd> {
    document: &'a Document<'d>,
    count: usize,
    /// The elements to read, if not all.
    kept: Option<Vec<u32>>,
    /// The stream, and the id in it of each attribute that it holds.
    #[cfg(feature = "draco")]
    draco: Option<(draco::Decoded, &'a Attributes)>,
}

impl<'a, 'd> Vertices<'a, 'd> {
    /// The vertices in accessors, and the indices into them if there are any.
    pub fn plain(document: &'a Document<'d>, count: usize, indices: Option<Int>) -> Result<(Self, Option<Vec<u32>>)> {
        let mut indices =
            indices.map(|indices| document.read_flat(indices, 1, None).within(|| "indices")).transpose()?;
        check(indices.as_deref().unwrap_or_default(), count)?;
        // CAD exporters keep one list of vertices for thousands of primitives. Each takes only its own from it.
        let kept = indices.as_mut().filter(|indices| indices.len() < count).map(|indices| compact(indices));
        Ok((
            Self {
                document,
                count,
                kept,
                #[cfg(feature = "draco")]
                draco: None,
            },
            indices,
        ))
    }

    /// The same from a Draco stream. Its own count of vertices holds, which often differs from its accessors'.
    #[cfg(feature = "draco")]
    pub fn draco(
        document: &'a Document<'d>,
        count: usize,
        indices: Option<Int>,
        (view, ids): (Int, &'a Attributes),
    ) -> Result<(Self, Option<Vec<u32>>)> {
        let corners = indices.map_or(Ok(0), |indices| document.count(indices)).within(|| "indices")?;
        let decoded = draco::decode(document.view(view)?.0, count.max(corners), document.budget)?;
        let (count, indices) = (decoded.vertex_count(), decoded.indices());
        check(&indices, count)?;
        Ok((
            Self { document, count, kept: None, draco: Some((decoded, ids)) },
            Some(indices).filter(|all| !all.is_empty()),
        ))
    }

    /// An attribute's values; none if it is absent.
    pub fn read<T: Value, const N: usize>(&self, attributes: &Attributes, name: &str) -> Result<Vec<[T; N]>>
    where
        [T; N]: Pod,
    {
        #[cfg(feature = "draco")]
        if let Some((decoded, ids)) = &self.draco
            && let (Some(id), Some(&accessor)) = (ids.get(name), attributes.get(name))
        {
            let values = decoded.attribute(id.0).and_then(|source| self.document.read_draco::<T>(accessor, N, &source));
            return Ok(bytemuck::cast_vec(values.within(|| name)?));
        }
        Ok(bytemuck::cast_vec(self.read_accessor::<T>(attributes, name, N, 0)?))
    }

    pub fn vectors(&self, attributes: &Attributes, name: &str) -> Result<Vec<Vec3>> {
        Ok(bytemuck::cast_vec(self.read::<f32, 3>(attributes, name)?))
    }

    /// An attribute of a morph target, which is never in a Draco stream.
    pub fn offsets(&self, attributes: &Attributes, name: &str) -> Result<Vec<Vec3>> {
        Ok(bytemuck::cast_vec(self.read_accessor::<f32>(attributes, name, 3, self.count)?))
    }

    fn read_accessor<T: Value>(
        &self,
        attributes: &Attributes,
        name: &str,
        width: usize,
        vertices: usize,
    ) -> Result<Vec<T>> {
        let Some(&accessor) = attributes.get(name) else { return Ok(Vec::new()) };
        let values = self.document.count(accessor).and_then(|count| {
            ensure!(count >= self.count, "it has {count} elements, but POSITION has {}", self.count);
            self.document.read_covering(accessor, width, self.kept.as_deref(), vertices)
        });
        let mut values = values.within(|| name)?;
        // No index reaches the elements past the last position.
        values.truncate(self.count * width);
        Ok(values)
    }
}

fn check(indices: &[u32], count: usize) -> Result<()> {
    if let Some(highest) = indices.iter().max() {
        ensure!((*highest as usize) < count, "index {highest} is past its {count} vertices");
    }
    Ok(())
}

/// Returns the vertices that the indices use, ascending, and makes the indices refer to that list.
fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut kept = indices.to_vec();
    kept.sort_unstable();
    kept.dedup();
    indices.iter_mut().for_each(|index| *index = kept.partition_point(|vertex| vertex < index) as u32);
    kept
}
