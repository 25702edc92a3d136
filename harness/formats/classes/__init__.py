"""What a class has handed in: who the students are, and which of their files make a program."""
