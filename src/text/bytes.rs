//! Stores bytes with serde as a string where they are one, so that a checkpoint can be read.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Raw(Vec<u8>),
}

impl From<&Vec<u8>> for Stored {
    fn from(bytes: &Vec<u8>) -> Self {
        String::from_utf8(bytes.clone())
            .map_or_else(|error| Self::Raw(error.into_bytes()), Self::Text)
    }
}

impl From<Stored> for Vec<u8> {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Text(text) => text.into(),
            Stored::Raw(bytes) => bytes,
        }
    }
}

pub fn serialize<S: Serializer>(bytes: &Vec<u8>, serializer: S) -> Result<S::Ok, S::Error> {
    Stored::from(bytes).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    Stored::deserialize(deserializer).map(Vec::from)
}

pub mod optional {
    use super::{Deserialize, Deserializer, Serialize, Serializer, Stored};

    pub fn serialize<S: Serializer>(
        bytes: &Option<Vec<u8>>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        bytes.as_ref().map(Stored::from).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Vec<u8>>, D::Error> {
        Ok(Option::<Stored>::deserialize(deserializer)?.map(Vec::from))
    }
}
