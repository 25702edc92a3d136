"""The shape of the imports, beyond the layers that import-linter holds."""

from graphlib import TopologicalSorter

import grimp


def test_no_files_import_each_other_in_a_circle():
    """An import counts even inside a function, or under TYPE_CHECKING."""
    graph = grimp.build_graph("harness", cache_dir=None)
    # The package itself only offers the public names, each as it is first asked for.
    modules = graph.modules - {"harness"}
    imports = {name: graph.find_modules_directly_imported_by(name) & modules for name in modules}
    # This raises a CycleError, which names the modules in the circle.
    assert set(TopologicalSorter(imports).static_order()) == modules
