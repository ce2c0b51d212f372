//! Empty. trybuild turns on the features of a package only through its library.
