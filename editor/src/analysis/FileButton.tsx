import { FileUp } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { DataFile } from "../engine/analyses";
import { Button } from "../ui";

export const dataOf = async (file: File): Promise<DataFile> => ({
  name: file.name,
  bytes: new Uint8Array(await file.arrayBuffer()),
});

interface FileButtonProps {
  label: string;
  isPrimary?: boolean;
  onChoose(data: DataFile): void;
}

export function FileButton({ label, isPrimary, onChoose }: FileButtonProps) {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={FileUp} kind={isPrimary ? "primary" : "plain"} onClick={() => chooser.current?.click()}>
        {label}
      </Button>
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) void dataOf(file).then(onChoose);
          currentTarget.value = "";
        }}
      />
    </>
  );
}
