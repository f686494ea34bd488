//! Draco: one stream holds a primitive's triangles and attributes.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};

use super::guarded;
use crate::error::{Fault, Result};
use crate::limits::Budget;

/// More than the attributes of any real vertex take.
const VERTEX_BYTES: u64 = 512;

/// A decoded stream.
pub(crate) struct Decoded(Mesh);

/// One attribute, with a packed element for each vertex.
pub(crate) struct Attribute {
    pub bytes: Vec<u8>,
    /// glTF's number for the type of the components.
    pub component_type: usize,
    pub width: usize,
}

/// A few bytes can honestly describe millions of vertices, so the stream is held to what its container promises:
/// `corners` vertices or indices, whichever are more.
pub(crate) fn decode(stream: &[u8], corners: usize, budget: &Budget) -> Result<Decoded> {
    budget.spend_on::<[u32; 8]>(corners)?;
    // Encoders add and drop a few after the counts are written.
    let corners = 2 * corners as u64 + 64;
    let limits = DecodeLimits::default().with_max_points(corners).with_max_faces(corners);
    let limits = limits.with_max_decoded_bytes((corners * VERTEX_BYTES).min(budget.bytes_left()));
    guarded(|| {
        let mut mesh = Mesh::new();
        let outcome = MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh);
        outcome.map_err(|error| Fault::invalid(format_args!("its Draco data cannot be decoded ({error})")))?;
        Ok(Decoded(mesh))
    })
}

impl Decoded {
    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    pub fn attribute(&self, id: usize) -> Result<Attribute> {
        let fault = |cause| Fault::invalid(format_args!("attribute {id} of its Draco data {cause}"));
        let attribute = id.try_into().ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| fault("does not exist"))?;
        let component_type = match attribute.data_type() {
            DataType::Int8 => 5120,
            DataType::Uint8 => 5121,
            DataType::Int16 => 5122,
            DataType::Uint16 => 5123,
            DataType::Uint32 => 5125,
            DataType::Float32 => 5126,
            _ => return Err(fault("is of a type that glTF lacks")),
        };
        let width = usize::from(attribute.num_components());
        let (size, stride) = (width * attribute.data_type().byte_length(), attribute.byte_stride() as usize);
        let mut bytes = Vec::new();
        for point in 0..self.vertex_count() as u32 {
            let start = (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(stride);
            let element = attribute.buffer().data().get(start..).and_then(|rest| rest.get(..size));
            bytes.extend_from_slice(element.ok_or_else(|| fault("is damaged"))?);
        }
        Ok(Attribute { bytes, component_type, width })
    }
}
