"""How divided the debate is: who talks to whom, in what tone, and who is heard."""
