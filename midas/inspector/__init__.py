"""A local page on which a person sees, corrects and governs memory. It only translates for the library."""
