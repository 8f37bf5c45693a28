<rfc version="3">
  <middle>
    <section>
      <name>Retries</name>
      <sourcecode type="abnf">
retry = try *("wait &amp; see" try) done
      </sourcecode>
      <artwork type="ascii-art"><![CDATA[
+-----+   +--------------+
|     +-->|     done     |
|     |   +--------------+
|     |
| try |   +--------------+
|     +-->|              |
|     |   | "wait & see" |
|     |<--+              |
+-----+   +--------------+
]]></artwork>
    </section>
  </middle>
</rfc>
