//! The formats that saves are tried in.
//!
//! Each type that goes through `Format` compiles all eight. A test of one format calls that crate.

use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Ron,
    Toml,
    Bson,
    MessagePack,
    Cbor,
    Postcard,
    Bincode,
}

use Format::{Bincode, Bson, Cbor, Json, MessagePack, Postcard, Ron, Toml};

pub const ALL: [Format; 8] = [Json, Ron, Toml, Bson, MessagePack, Cbor, Postcard, Bincode];

impl Format {
    pub fn save(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Json => serde_json::to_vec_pretty(value).unwrap(),
            Ron => {
                let with_names =
                    ron::ser::PrettyConfig::new().struct_names(true).compact_arrays(true);
                ron::ser::to_string_pretty(value, with_names).unwrap().into()
            }
            Toml => toml::to_string(value).unwrap().into(),
            Bson => bson::serialize_to_vec(value).unwrap(),
            MessagePack => rmp_serde::to_vec(value).unwrap(),
            Cbor => {
                let mut bytes = Vec::new();
                ciborium::into_writer(value, &mut bytes).unwrap();
                bytes
            }
            Postcard => postcard::to_allocvec(value).unwrap(),
            Bincode => bincode::serialize(value).unwrap(),
        }
    }

    pub fn load<T: DeserializeOwned>(self, bytes: &[u8]) -> anyhow::Result<T> {
        Ok(match self {
            Json => serde_json::from_slice(bytes)?,
            Ron => ron::de::from_bytes(bytes)?,
            Toml => toml::from_slice(bytes)?,
            Bson => bson::deserialize_from_slice(bytes)?,
            MessagePack => rmp_serde::from_slice(bytes)?,
            Cbor => ciborium::from_reader(bytes)?,
            Postcard => postcard::from_bytes(bytes)?,
            Bincode => bincode::deserialize(bytes)?,
        })
    }

    /// The stored sample whose name ends with `version`.
    pub fn sample(self, version: &str) -> Vec<u8> {
        let path = format!("saves/version-{version}.{self:?}").to_lowercase();
        std::fs::read(path).unwrap()
    }
}
