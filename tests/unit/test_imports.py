"""The shape of the imports, beyond the layers that import-linter holds."""

from graphlib import TopologicalSorter

import grimp

# Each of these is only for an annotation, and still closes a circle. Add none.
EXCEPTIONS = {
    "harness.authoring.structures": "harness.authoring.rng",
    "harness.authoring.problem": "harness.spec.spec",
}


def test_no_files_import_each_other_in_a_circle():
    """An import counts even inside a function, or under TYPE_CHECKING."""
    graph = grimp.build_graph("harness", cache_dir=None)
    # The package itself only offers the public names, each as it is first asked for.
    modules = graph.modules - {"harness"}
    imports = {name: graph.find_modules_directly_imported_by(name) & modules for name in modules}
    for importer, imported in EXCEPTIONS.items():
        imports[importer].discard(imported)
    # This raises a CycleError, which names the modules in the circle.
    assert set(TopologicalSorter(imports).static_order()) == modules
