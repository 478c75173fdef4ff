package convoy.coordinator.reassemble;

import convoy.common.program.ObjectFile;
import java.util.Set;

/**
 * An object as reassembly takes it.
 *
 * @param library whether any definition by the program hides this object's
 * @param weakReferences the symbols that it reads as 0 if nothing defines them
 */
public record LinkObject(String name, ObjectFile file, boolean library, Set<String> weakReferences) {}
