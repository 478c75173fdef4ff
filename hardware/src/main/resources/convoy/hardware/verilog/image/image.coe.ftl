; Created by generatebits
memory_initialization_radix=2;
memory_initialization_vector=
${words};
