package convoy.common.store;

import convoy.common.ConvoyException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Puts a failed file operation in the user's words. */
public final class FileFaults {
    private FileFaults() {}

    public static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw cannot("read", file, e);
        }
    }

    public static void createDirectories(Path directory) {
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw cannot("create", directory, e);
        }
    }

    public static ConvoyException cannot(String verb, Path file, IOException failure) {
        return new ConvoyException(file + ": cannot " + verb + ": " + cause(failure), failure);
    }

    private static String cause(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return "a file of that name is in the way";
        }
        if (failure instanceof FileSystemException refusal && refusal.getReason() != null) {
            return refusal.getReason();
        }
        return String.valueOf(failure.getMessage());
    }
}
