mod bibliography;
mod boilerplate;
mod layout;
mod properties;
mod support;
