"""The generators/generators.yaml of BAPCtools, which describes the data of an ICPC package."""
