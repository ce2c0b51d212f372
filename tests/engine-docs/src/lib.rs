#![cfg_attr(doctest, doc = include_str!("../../../docs/engines.md"))]
