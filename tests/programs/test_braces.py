"""Finding the functions of a source in C++ or Java."""

import pytest

from harness.programs.braces import definitions, renamed


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("int f(int a) { if (a) { g(); } for (;;) {} }", [("f", "")]),
        ("int f(int a);\n// int g() {\n#define h() {\nauto s = \"int k() {\";", []),
        ("template <class T = int> struct S : B<T> { public: T f(T a = {}) const {} };", [("f", "S")]),
        ("int n = 1'000; char c = '{'; long Solution::f() {}", [("f", "Solution")]),
        ("auto f = [](int a) { return a; };", [("f", "")]),
        ('class A { static class B { @Tag("x") int f() throws E {} } }', [("f", "A.B")]),
    ],
)  # fmt: skip
def test_a_function_is_found_with_its_class(source, found):
    assert [(one.name, one.owner) for one in definitions(source)] == found


def test_a_comma_within_a_type_parts_no_parameters():
    [function] = definitions("int f(map<int, int>& a, int k) {}")
    assert function.parameters == ("map<int, int>& a", "int k")


def test_only_the_function_main_is_renamed():
    source = 'int main () { puts("main()"); int domain(0); }'
    assert renamed(source, ["main"]) == source.replace("main ", "main_of_the_solution ", 1)
