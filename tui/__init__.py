"""The faces of the solvers: files in, and a terminal app, a command line or a document out."""
