"""Search back ends behind one interface: a query in, hits out, an exception on failure."""
